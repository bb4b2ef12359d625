import { browser } from '../platform/browser.ts';
import { sleep } from '../platform/sleep.ts';
import type { Core } from './core.ts';
import type { NavigationRunner } from './navigation-runner.ts';
import { isAttached } from './navigation/state.ts';

const NEW_TAB_PAGE = /^\w+:\/\/newtab\b/;
const POLL_MS = 10;
const MOST_POLLS = 200;

/** Says whether the tab is then watched. */
export async function showBlank(navigation: NavigationRunner, tabId: number): Promise<boolean> {
  await browser.tabs.update(tabId, { url: 'about:blank' });
  for (let polls = 0; polls < MOST_POLLS; polls++) {
    const now = await browser.tabs.get(tabId);
    if (now.status === 'complete' && !now.pendingUrl) break;
    await sleep(POLL_MS);
  }
  return navigation.watch(tabId, POLL_MS * MOST_POLLS);
}

async function makeBlank(navigation: NavigationRunner, tabId: number): Promise<void> {
  const { url = '', pendingUrl = url, active } = await browser.tabs.get(tabId);
  // One that is in front is the human's, with the side panel beside it.
  if (!active && NEW_TAB_PAGE.test(pendingUrl)) await showBlank(navigation, tabId);
}

/**
 * Chrome keeps its new-tab page from every debugger, so the first page of such a tab goes by way of the
 * gate. A blank page in its place spares it that. This would cut across a `navigate` in the same
 * instant, so it is for when the agent waits for its hook, or when there is no gate.
 */
export async function leaveNewTabPages({ memory }: Core, navigation: NavigationRunner): Promise<void> {
  const unattached = [...memory.tabs].filter(([, tab]) => !isAttached(tab.state));
  await Promise.allSettled(unattached.map(([tabId]) => makeBlank(navigation, tabId)));
}
