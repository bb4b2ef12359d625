import catalogue from '../../../assets/locales/toolbar.json';
import { browser } from '../../platform/browser.ts';
import type { GuardApi } from '../../guard/guard-api.ts';
import { TabCalls } from '../../platform/tab-calls.ts';
import { textsOf } from '../base/language.ts';
import { showsHumanCheck } from './tab-handlers.ts';

const t = textsOf(catalogue);

/** Calls the human to a check that the agent may not pass, and leads them to its tab. */
export function startHumanCalls(guard: GuardApi): void {
  const calls = new TabCalls('human-check');
  const called = new Set<number>();

  function withdrawSettled(): void {
    for (const tabId of called) {
      if (!showsHumanCheck(guard, tabId) && called.delete(tabId)) void calls.end(tabId);
    }
  }

  guard.onHumanNeeded.add(({ tabId, host }) => {
    called.add(tabId);
    void calls.raise(tabId, {
      title: t('call.title', { host }),
      message: t('call.message'),
      buttons: [{ title: t('call.takeOver') }],
      requireInteraction: true,
    });
  });
  calls.listen(async ({ tabId, windowId, onButton }) => {
    await guard.ready;
    if (onButton) await guard.takeOver(tabId);
    try {
      await browser.action.openPopup({ windowId });
    } catch {
      // Not every browser and window lets us open it. The notification has said where the button is.
    }
  });
  guard.onChange.add(withdrawSettled);
  void Promise.all([calls.standing(), guard.ready]).then(([earlier]) => {
    for (const tabId of earlier) called.add(tabId);
    withdrawSettled();
  });
}
