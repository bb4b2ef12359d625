import type { VNode } from 'preact';
import catalogue from '../../../assets/locales/popup.json';
import { useAction } from '../base/hooks.ts';
import { callHost } from '../base/host.ts';
import { Icon } from '../base/icon.tsx';
import { textsOf } from '../base/language.ts';
import { FailureNotice } from '../base/notice.tsx';
import type { TabState } from '../base/page-protocol.ts';

const t = textsOf(catalogue);

export function TabOwner({
  tabId,
  tab,
  onChange,
}: {
  tabId: number;
  tab: TabState;
  onChange: () => void;
}): VNode {
  const { run, failure } = useAction();
  const isAgents = tab.owner === 'agent';
  const called = isAgents && tab.humanCheck;
  const state = called ? 'check' : tab.owner;
  const swap = (): void =>
    run(() => callHost(isAgents ? 'tab.takeOver' : 'tab.handBack', { tabId }).then(onChange));

  return (
    <div
      class={`owner stack tight ${called ? 'caution' : tab.owner === 'human' ? '' : 'info'}`}
      data-owner={tab.owner}
    >
      <div class="row">
        <Icon name={called ? 'warning' : isAgents ? 'agent' : 'person'} />
        <p class="grow" role="status">
          <strong>{t(`owner.${state}`)}</strong>
          <small>{t(`owner.${state}.means`)}</small>
        </p>
        {tab.owner !== 'human' && (
          <button type="button" class={called ? 'small primary' : 'small'} onClick={swap}>
            {t(isAgents ? 'takeOver' : 'handBack')}
          </button>
        )}
      </div>
      <FailureNotice failure={failure} />
    </div>
  );
}
