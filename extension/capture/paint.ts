import catalogue from '../../assets/locales/saving.json';
import type { Debugging } from '../guard/debugging.ts';
import { sleep } from '../sleep.ts';
import { textsOf } from '../ui/base/language.ts';
import type { Paint } from './patience.ts';

const FRAME_WITHIN_MS = 2000;
const NOTICE = 'unpainted:';
const NEXT_FRAME = `new Promise((done) => document.hidden ? done(false) : requestAnimationFrame(() => done(true)))`;

/** Any debugger can make a page believe that it is visible, so the browser's own word comes first. */
export async function paintOf(debugging: Debugging, tabId: number): Promise<Paint> {
  const tab = await chrome.tabs.get(tabId);
  if ((await chrome.windows.get(tab.windowId)).state === 'minimized') return 'minimised';
  if (!tab.active) return 'behind-tab';
  const frame = debugging
    .send<{ result: { value?: unknown } }>({ tabId }, 'Runtime.evaluate', {
      expression: NEXT_FRAME,
      awaitPromise: true,
    })
    .catch(() => undefined);
  const answer = await Promise.race([frame, sleep(FRAME_WITHIN_MS)]);
  return answer?.result.value === true ? 'painted' : 'covered';
}

export async function bringForward(tabId: number): Promise<void> {
  const { windowId } = await chrome.tabs.get(tabId);
  const { state } = await chrome.windows.get(windowId);
  await chrome.tabs.update(tabId, { active: true });
  await chrome.windows.update(
    windowId,
    state === 'minimized' ? { focused: true, state: 'normal' } : { focused: true },
  );
}

/** A system that shows no notifications does not stop a save. */
export async function callHuman(tabId: number, site: string): Promise<void> {
  const t = textsOf(catalogue);
  const words = { title: t('unpainted.title'), message: t('unpainted.message', { site }) };
  const iconUrl = chrome.runtime.getURL(chrome.runtime.getManifest().icons?.[128] ?? '');
  await chrome.notifications
    .create(`${NOTICE}${tabId}`, { type: 'basic', iconUrl, ...words })
    .catch(console.warn);
}

export async function endCall(tabId: number): Promise<void> {
  await chrome.notifications.clear(`${NOTICE}${tabId}`);
}

export function listenToCalls(): void {
  chrome.notifications.onClicked.addListener((id) => {
    if (!id.startsWith(NOTICE)) return;
    bringForward(Number(id.slice(NOTICE.length))).catch(console.warn);
    void chrome.notifications.clear(id);
  });
}
