import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import catalogue from '../../../assets/locales/welcome.json';
import { CLAUDE_IN_CHROME_PAGE } from '../../../protocol/identity.ts';
import { browser } from '../../platform/browser.ts';
import { ExternalLink } from '../base/controls.tsx';
import { useLink } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { Icon } from '../base/icon.tsx';
import { textsOf } from '../base/language.ts';
import { LinkPanel } from '../base/link-panel.tsx';
import { pageUrl } from '../base/pages.ts';

const t = textsOf(catalogue);

function Step(props: { title: string; done?: boolean; children: ComponentChildren }): VNode {
  return (
    <li class={props.done ? 'done' : undefined}>
      <div class="stack tight grow">
        <div class="row spread">
          <h3>{props.title}</h3>
          <span role="status">
            {props.done && (
              <span class="chip good">
                <Icon name="check" />
                {t('step.done')}
              </span>
            )}
          </span>
        </div>
        {!props.done && props.children}
      </div>
    </li>
  );
}

/** The human does these steps elsewhere, so the page looks again whenever they come back to it. */
function useFact(find: () => Promise<boolean>, alsoAfter?: string): boolean {
  const [holds, setHolds] = useState(false);
  useEffect(() => {
    const look = (): void => void find().then(setHolds, () => undefined);
    look();
    addEventListener('focus', look);
    return () => removeEventListener('focus', look);
  }, [alsoAfter]);
  return holds;
}

export function Steps(): VNode {
  const link = useLink();
  const pinned = useFact(async () => (await browser.action.getUserSettings()).isOnToolbar);
  const hasAgent = useFact(() => callHost('agent.installed', {}), link.kind);

  return (
    <ol class="card divided steps">
      <Step title={t('step.connect')} done={link.kind === 'connected'}>
        <LinkPanel state={link} />
      </Step>
      <Step title={t('step.pin')} done={pinned}>
        <p>{t('step.pin.how')}</p>
      </Step>
      <Step title={t('step.agent')} done={hasAgent}>
        <p>{t('step.agent.how')}</p>
        <p>
          <ExternalLink href={CLAUDE_IN_CHROME_PAGE}>{t('step.agent.link')}</ExternalLink>
        </p>
      </Step>
      <Step title={t('step.research')}>
        <p>{t('step.research.how')}</p>
        <div class="row">
          <a class="button primary" href={pageUrl('research')}>
            {t('step.research.open')}
          </a>
        </div>
      </Step>
    </ol>
  );
}
