import { browser } from '../platform/browser.ts';
import { sleep } from '../platform/sleep.ts';
import type { Core } from './core.ts';
import { WAITING_BLANK } from './in-page/names.ts';
import type { PausedRequest } from './paused-request.ts';

const BLANK_TRIES = 100;

/**
 * While a tab shows a warning of Chrome's own, such as that of a bad certificate, Chrome takes no
 * command for it, not even to detach. Its next page would stay paused for good, so that page is
 * asked for again from a blank one.
 */
export async function leaveWarningPage(core: Core, { tabId, event }: PausedRequest): Promise<void> {
  const { url, urlFragment = '', method } = event.request;
  await browser.tabs.update(tabId, { url: WAITING_BLANK });
  for (let tries = 0; (await browser.tabs.get(tabId)).url !== WAITING_BLANK; tries++) {
    if (tries === BLANK_TRIES) return;
    await sleep(50);
  }
  if (!core.memory.tabs.has(tabId)) await core.debugging.detach(tabId);
  await browser.tabs.update(tabId, { url: method === 'GET' ? url + urlFragment : 'about:blank' });
}
