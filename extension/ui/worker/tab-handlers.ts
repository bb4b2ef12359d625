import type { Handlers } from '../../../protocol/rpc.ts';
import { browser } from '../../platform/browser.ts';
import type { GuardApi } from '../../guard/guard-api.ts';
import type { WORKER_METHODS } from '../base/page-protocol.ts';

type TabMethod = Extract<keyof typeof WORKER_METHODS, `tab.${string}`>;

export function webAddressOf({ url }: chrome.tabs.Tab): string | null {
  return url && /^https?:/.test(url) ? url : null;
}

export function showsHumanCheck(guard: GuardApi, tabId: number): boolean {
  return guard.ownerOf(tabId) === 'agent' && guard.refusalIn(tabId)?.code === 'human-check';
}

export function tabHandlers(guard: GuardApi): Pick<Handlers<typeof WORKER_METHODS>, TabMethod> {
  return {
    async 'tab.state'({ tabId }) {
      await guard.ready;
      const url = webAddressOf(await browser.tabs.get(tabId));
      return { owner: guard.ownerOf(tabId), humanCheck: showsHumanCheck(guard, tabId), url };
    },
    'tab.takeOver': ({ tabId }) => guard.ready.then(() => guard.takeOver(tabId)).then(() => null),
    'tab.handBack': ({ tabId }) => guard.ready.then(() => guard.handBack(tabId)).then(() => null),
  };
}
