import type { ComponentChildren, VNode } from 'preact';
import catalogue from '../../../assets/locales/pages.json';
import { Copyable } from './controls.tsx';
import { useAction, useLink } from './hooks.ts';
import { callHost } from './host.ts';
import { Icon } from './icon.tsx';
import { textsOf } from './language.ts';
import type { LinkState } from './page-protocol.ts';

const t = textsOf(catalogue);

/** The long name, because another program may be called `strom` on this computer. */
const FIXES = { missing: 'strom-guard setup', crashed: 'strom-guard doctor', outdated: 'strom-guard setup' };

export function LinkPanel({ state }: { state: Exclude<LinkState, 'connected'> }): VNode {
  const { run } = useAction();
  if (state === 'connecting') {
    return (
      <p class="loading" role="status" data-link={state}>
        {t('link.connecting')}
      </p>
    );
  }
  return (
    <section class="card stack" data-link={state}>
      <div class="stack tight" role="status">
        <h2 class="with-icon caution">
          <Icon name="warning" />
          {t(`link.${state}.title`)}
        </h2>
        <p>{t(`link.${state}.fix`)}</p>
      </div>
      <Copyable text={FIXES[state]} />
      <small>{t('link.meanwhile')}</small>
      <div class="row">
        <button type="button" onClick={() => run(() => callHost('link.retry', {}))}>
          {t('link.retry')}
        </button>
      </div>
    </section>
  );
}

/** Shows its children while the host answers, and otherwise what is wrong. */
export function WhenConnected({ children }: { children: ComponentChildren }): VNode {
  const state = useLink();
  return state === 'connected' ? <>{children}</> : <LinkPanel state={state} />;
}
