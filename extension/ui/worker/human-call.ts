import catalogue from '../../../assets/locales/toolbar.json';
import type { GuardApi } from '../../guard/guard-api.ts';
import { textsOf } from '../base/language.ts';
import { showsHumanCheck } from './tab-handlers.ts';

const t = textsOf(catalogue);

/** The id names the tab, because the worker may have been stopped before the click comes. */
const PREFIX = 'human-check:';

function tabOf(notificationId: string): number | undefined {
  return notificationId.startsWith(PREFIX) ? Number(notificationId.slice(PREFIX.length)) : undefined;
}

/** Calls the human to a check that the agent may not pass, and leads them to its tab. */
export function startHumanCalls(guard: GuardApi): void {
  async function follow(notificationId: string, takeOver: boolean): Promise<void> {
    const tabId = tabOf(notificationId);
    if (tabId === undefined) return;
    await chrome.notifications.clear(notificationId);
    const tab = await chrome.tabs.update(tabId, { active: true }).catch(() => undefined);
    if (!tab) return;
    await chrome.windows.update(tab.windowId, { focused: true });
    await guard.ready;
    if (takeOver) await guard.takeOver(tabId);
    try {
      await chrome.action.openPopup({ windowId: tab.windowId });
    } catch {
      // Not every browser and window lets us open it. The notification has said where the button is.
    }
  }

  async function withdrawSettled(): Promise<void> {
    await guard.ready;
    for (const id of Object.keys(await chrome.notifications.getAll())) {
      const tabId = tabOf(id);
      if (tabId !== undefined && !showsHumanCheck(guard, tabId)) await chrome.notifications.clear(id);
    }
  }

  guard.onHumanNeeded.add(({ tabId, host }) => {
    void chrome.notifications.create(`${PREFIX}${tabId}`, {
      type: 'basic',
      iconUrl: chrome.runtime.getURL('assets/icons/128.png'),
      title: t('call.title', { host }),
      message: t('call.message'),
      buttons: [{ title: t('call.takeOver') }],
      requireInteraction: true,
    });
  });
  chrome.notifications.onClicked.addListener((id) => void follow(id, false));
  chrome.notifications.onButtonClicked.addListener((id) => void follow(id, true));
  guard.onChange.add(() => void withdrawSettled());
}
