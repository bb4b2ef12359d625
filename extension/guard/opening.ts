import { errorOf, StromError } from '../../protocol/errors.ts';
import { sleep } from '../sleep.ts';
import type { Core } from './core.ts';
import type { Owners } from './owners.ts';
import type { ShownPages } from './shown-pages.ts';
import type { Watch } from './watch.ts';

/** The longest wait for a slot, and as long again for the archive to answer. */
const PATIENCE_MS = 75_000;
const WATCH_TRIES = 100;

function notOpened(cause: string): StromError {
  return new StromError(
    'page-not-opened',
    `The page did not open: ${cause}.`,
    'Check the address and try again.',
  );
}

/** A tab of the agent's, in a window of its own that does not take the focus from the human. */
export async function newWatchedTab(owners: Owners, watch: Watch): Promise<number> {
  const window = await chrome.windows.create({ url: 'about:blank', focused: false });
  const tabId = window?.tabs?.[0]?.id;
  if (tabId === undefined) throw notOpened('the browser gave no new window');
  owners.claim(tabId);
  for (let tries = 0; tries < WATCH_TRIES; tries++) {
    if (await watch.ensure(tabId)) return tabId;
    await sleep(50);
  }
  await chrome.tabs.remove(tabId);
  throw notOpened('the browser does not let strom-guard watch its tab');
}

/** Sends the tab to the address, and ends when it shows the archive's own page. */
export async function openIn(core: Core, shown: ShownPages, tabId: number, url: string): Promise<void> {
  const before = core.memory.tabs.get(tabId)?.page;
  const { promise, resolve, reject } = Promise.withResolvers<undefined>();
  const patience = setTimeout(() => reject(notOpened('the archive did not answer in time')), PATIENCE_MS);
  const stops = [
    shown.onChange.add((changed) => {
      const page = core.memory.tabs.get(tabId)?.page;
      if (changed !== tabId || !page || page === before || page.holdMs !== undefined) return;
      if (page.notice) reject(errorOf(page.notice));
      else if (core.rules.atGate(page.url) || page.url === 'about:blank') return;
      else if (page.unreachable) reject(notOpened('the archive gave no page'));
      else resolve(undefined);
    }),
    core.debugging.on('Page.navigatedWithinDocument', (target, moved: { url: string }) => {
      if (target.tabId === tabId && moved.url === url && url.includes('#')) resolve(undefined);
    }),
    core.debugging.onDetach.add((detached) => {
      if (detached === tabId)
        reject(new StromError('tab-closed', 'The tab was closed or taken over midway.', 'Try again.'));
    }),
  ];
  try {
    await Promise.all([chrome.tabs.update(tabId, { url }), promise]);
  } finally {
    clearTimeout(patience);
    for (const stop of stops) stop();
  }
}
