import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import siteCatalogue from '../../../assets/locales/site.json';
import type { PermissionAsk } from '../../../protocol/waiting-methods.ts';
import { Icon } from '../base/icon.tsx';
import { textsOf } from '../base/language.ts';
import { PermissionDialog } from './permission-dialog.tsx';
import { t } from './texts.ts';

const siteText = textsOf(siteCatalogue);

/** A permission that a run has asked for, with the means to give it. */
export function AskedPermission({ ask: { host, ...proposed } }: { ask: PermissionAsk }): VNode {
  const [deciding, setDeciding] = useState(false);
  return (
    <div class="stack tight">
      <p>{t('permission.asked', { host, way: siteText(`way.${proposed.way}`) })}</p>
      <div class="row">
        <button type="button" class="primary small" onClick={() => setDeciding(true)}>
          <Icon name="key" />
          {t('permission')}
        </button>
      </div>
      {deciding && <PermissionDialog host={host} proposed={proposed} onClose={() => setDeciding(false)} />}
    </div>
  );
}
