import type { VNode } from 'preact';
import catalogue from '../../../assets/locales/pages.json';
import { useAction, useHost } from './hooks.ts';
import { callHost } from './host.ts';
import { Icon } from './icon.tsx';
import { textsOf } from './language.ts';
import { FailureNotice } from './notice.tsx';

const t = textsOf(catalogue);

/** The one button that stops the agent and lets it go on. It needs no host, so it shows in every state of the link. */
export function StopBar(): VNode {
  const { value: stopped = false, reload } = useHost('agent.stopped', {}, ['tabs']);
  const { run, failure } = useAction();
  const swap = (event: MouseEvent): void => {
    // The second click of a double click, as in a hurry, must not take the Stop back.
    if (stopped && event.detail > 1) return;
    run(() => callHost(stopped ? 'agent.resume' : 'agent.stop', {}).then(reload));
  };
  const state = stopped ? 'stopped' : 'free';

  return (
    <aside
      class={`stop-bar stack tight ${stopped ? 'bad' : ''}`}
      aria-label={t('stop.label')}
      data-stop={state}
    >
      <div class="row">
        <p class="grow" role="status">
          {stopped && <strong>{t('stop.stopped')}</strong>}
          <small>{t(`stop.${state}.means`)}</small>
        </p>
        <button
          type="button"
          class={stopped ? 'small' : 'small danger'}
          onClick={swap}
          onKeyDown={(event) => event.repeat && event.key === 'Enter' && event.preventDefault()}
        >
          <Icon name={stopped ? 'play' : 'stop'} />
          {t(`stop.${state}.button`)}
        </button>
      </div>
      <FailureNotice failure={failure} />
    </aside>
  );
}
