import type { Debugging } from '../guard/debugging.ts';
import { sleep } from '../sleep.ts';
import type { Paint } from './patience.ts';

const FRAME_WITHIN_MS = 2000;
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
