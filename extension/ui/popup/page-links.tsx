import type { VNode } from 'preact';
import pagesCatalogue from '../../../assets/locales/pages.json';
import catalogue from '../../../assets/locales/popup.json';
import { browser } from '../../platform/browser.ts';
import { useHost } from '../base/hooks.ts';
import { Icon } from '../base/icon.tsx';
import { formatNumber, textsOf } from '../base/language.ts';
import { pageUrl } from '../base/pages.ts';

const t = textsOf({ ...pagesCatalogue, ...catalogue });

export function PageLinks({ windowId }: { windowId: number }): VNode {
  const { value: waiting } = useHost('badge.waiting', {}, ['badge']);
  const openPanel = (): void => void browser.sidePanel.open({ windowId }).then(() => window.close());
  return (
    <nav class="row" aria-label={t('nav.label')}>
      <a class="button quiet small" href={pageUrl('research')} target="_blank">
        {t('nav.research')}
      </a>
      <a class="button quiet small" href={pageUrl('waiting')} target="_blank">
        {t('nav.waiting')}
        {waiting ? <span class="chip caution">{formatNumber(waiting)}</span> : null}
      </a>
      <button type="button" class="quiet small" title={t('sidePanel')} onClick={openPanel}>
        <Icon name="panel" />
        <span class="unseen">{t('sidePanel')}</span>
      </button>
      <span class="grow" />
      {(
        [
          ['activity', 'list'],
          ['options', 'sliders'],
        ] as const
      ).map(([name, icon]) => (
        <a
          key={name}
          class="button quiet small"
          title={t(`nav.${name}`)}
          href={pageUrl(name)}
          target="_blank"
        >
          <Icon name={icon} />
          <span class="unseen">{t(`nav.${name}`)}</span>
        </a>
      ))}
    </nav>
  );
}
