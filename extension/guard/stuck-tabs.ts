import { browser } from '../platform/browser.ts';
import { sleep } from '../platform/sleep.ts';
import type { Core } from './core.ts';
import { isAttached } from './navigation/state.ts';

const STUCK_MS = 5000;

/** A request that was paused for a worker which then stopped would stay paused for good. Call it at the start. */
export async function stopStuckTabs({ memory, debugging }: Core): Promise<void> {
  const silent = new Set<number>();
  // A holding page loads for as long as it waits.
  for (const [tabId, { state }] of memory.tabs)
    if (isAttached(state) && state.page?.hold?.name !== 'waiting') silent.add(tabId);
  const stop = debugging.on('Fetch.requestPaused', ({ tabId }) => silent.delete(tabId));
  const loading = async (): Promise<number[]> =>
    (await browser.tabs.query({ status: 'loading' })).flatMap(({ id }) => id ?? []);
  const before = await loading();
  await sleep(STUCK_MS);
  const stuck = (await loading()).filter(
    (id) => before.includes(id) && silent.has(id) && memory.tabs.has(id),
  );
  stop();
  await Promise.all(stuck.map((tabId) => debugging.send({ tabId }, 'Page.stopLoading')));
}
