import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import adviceCatalogue from '../../../assets/locales/browser-advice.json';
import { CLAUDE_IN_CHROME_PAGE } from '../../../protocol/identity.ts';
import type { WaitingGroup } from '../../../protocol/waiting-methods.ts';
import { Copyable, ExternalLink } from '../base/controls.tsx';
import { Icon } from '../base/icon.tsx';
import { textsOf } from '../base/language.ts';
import { Notice } from '../base/notice.tsx';
import { PermissionDialog } from './permission-dialog.tsx';
import { t } from './texts.ts';

const adviceText = textsOf(adviceCatalogue);

/** What the agent lacks to get an archive's images itself, with the means to mend it. */
export function Advice({
  advice,
  permissionFor,
}: Pick<WaitingGroup, 'advice' | 'permissionFor'>): VNode | null {
  const [asking, setAsking] = useState<string>();
  if (!advice && permissionFor.length === 0) return null;
  return (
    <Notice>
      <p>{advice ? adviceText(advice.state, { sites: advice.sites.join(', ') }) : t('permission.could')}</p>
      {advice?.state === 'other-agent' && <Copyable text="strom-guard agents use claude" />}
      {advice?.state === 'extension-missing' && (
        <p>
          <ExternalLink href={CLAUDE_IN_CHROME_PAGE}>{t('getExtension')}</ExternalLink>
        </p>
      )}
      {permissionFor.length > 0 && (
        <div class="row">
          {permissionFor.map((host) => (
            <button key={host} type="button" class="small" onClick={() => setAsking(host)}>
              <Icon name="key" />
              {permissionFor.length > 1 ? `${t('permission')} (${host})` : t('permission')}
            </button>
          ))}
        </div>
      )}
      {asking !== undefined && <PermissionDialog host={asking} onClose={() => setAsking(undefined)} />}
    </Notice>
  );
}
