import { errorOf, StromError } from '../../protocol/errors.ts';
import { browser } from '../platform/browser.ts';
import type { ClosingTabs } from './closing-tabs.ts';
import type { Core } from './core.ts';
import { OWN_GROUP } from './group-titles.ts';
import type { NavigationRunner } from './navigation-runner.ts';
import type { Owners } from './owners.ts';

/** The longest wait for a slot, and as long again for the archive to answer. */
const TIMEOUT_MS = 75_000;
const WATCH_WITHIN_MS = 5000;
const BLANK = 'about:blank';

function notOpened(cause: string): StromError {
  return new StromError(
    'page-not-opened',
    `The page did not open: ${cause}.`,
    'Check the address and try again.',
  );
}

/** Behind the tabs of the agent's window, or else of the one in use. Chrome may be running with none. */
async function blankTab({ memory }: Core): Promise<chrome.tabs.Tab | undefined> {
  const tabs = await browser.tabs.query({ windowType: 'normal' });
  if (tabs.length === 0) return (await browser.windows.create({ url: BLANK, focused: false }))?.tabs?.[0];
  const windowId = tabs.findLast(({ id }) => id !== undefined && memory.tabs.has(id))?.windowId;
  return browser.tabs.create({ url: BLANK, active: false, windowId });
}

/** A new tab of the agent's. Its group tells the human what it is, and us whose it is when Chrome restores it. */
export async function newWatchedTab(
  core: Core,
  owners: Owners,
  navigation: NavigationRunner,
): Promise<number> {
  const { id: tabId, windowId } = (await blankTab(core)) ?? {};
  if (tabId === undefined) throw notOpened('the browser gave no new tab');
  owners.claim(tabId);
  const groupId = await browser.tabs.group({ tabIds: tabId, createProperties: { windowId } });
  await browser.tabGroups.update(groupId, { title: OWN_GROUP, color: 'green' });
  if (await navigation.watch(tabId, WATCH_WITHIN_MS)) return tabId;
  await browser.tabs.remove(tabId);
  throw notOpened('the browser does not let strom-guard watch its tab');
}

/** Sends the tab to the address, and ends when it shows the archive's own page. */
export async function openIn(
  core: Core,
  navigation: NavigationRunner,
  closing: ClosingTabs,
  { tabId, url, cancelled }: { tabId: number; url: string; cancelled: AbortSignal },
): Promise<void> {
  cancelled.throwIfAborted();
  const before = core.memory.tabs.get(tabId)?.state.page?.id;
  const { promise, resolve, reject } = Promise.withResolvers<undefined>();
  const timeout = setTimeout(() => reject(notOpened('the archive did not answer in time')), TIMEOUT_MS);
  const stops = [
    navigation.onPage.add((changed) => {
      const page = core.memory.tabs.get(tabId)?.state.page;
      if (changed !== tabId || !page || page.id === before || page.hold) return;
      if (page.notice) reject(errorOf(page.notice));
      else if (page.url === BLANK) return;
      else if (page.unreachable) reject(notOpened('the archive gave no page'));
      else resolve(undefined);
    }),
    navigation.onAddress.add(
      (moved, to) => moved === tabId && to === url && url.includes('#') && resolve(undefined),
    ),
    core.debugging.onDetach.add((detached) => {
      if (detached === tabId)
        reject(new StromError('tab-closed', 'The tab was closed or taken over midway.', 'Try again.'));
    }),
  ];
  // A page that waits for its turn would otherwise open by itself.
  const giveUp = (): void => {
    void closing.close(tabId).catch(console.debug);
    reject(cancelled.reason);
  };
  cancelled.addEventListener('abort', giveUp);
  try {
    await Promise.all([closing.resume(tabId).then(() => browser.tabs.update(tabId, { url })), promise]);
  } finally {
    clearTimeout(timeout);
    cancelled.removeEventListener('abort', giveUp);
    for (const stop of stops) stop();
  }
}
