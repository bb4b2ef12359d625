import { parseAddress } from '../../policy/address.ts';
import { browser } from '../platform/browser.ts';
import { sleep } from '../platform/sleep.ts';
import type { Core } from './core.ts';
import type { NavigationRunner } from './navigation-runner.ts';
import { showBlank } from './new-tab-pages.ts';

const PROBE_MS = 500;
const POLL_MS = 100;

/** A gate that has gone refuses at once. That of a hung host takes the connection, and says nothing. */
function isSilent(gate: string): Promise<boolean> {
  return fetch(new URL('/', gate), { signal: AbortSignal.timeout(PROBE_MS) }).then(
    () => false,
    (error: unknown) => error instanceof DOMException && error.name === 'TimeoutError',
  );
}

/**
 * A hung host may outlive its browser. At the next start, Chrome turns tabs to that host's gate before
 * the worker can hear of it, and shows only that they are loading. Gives those tabs, with their addresses.
 */
export async function tabsAtSilentGate(
  { rules }: Core,
  gate: string,
): Promise<{ tabId: number; url: string }[]> {
  if (!(await isSilent(gate))) return [];
  return (await browser.tabs.query({ status: 'loading' })).flatMap(({ id, pendingUrl = '' }) =>
    id !== undefined && rules.at(parseAddress(pendingUrl)?.host ?? '').length > 0
      ? { tabId: id, url: pendingUrl }
      : [],
  );
}

/**
 * The debugger cannot reach a tab of the agent's that `waits` for the gate's page. If the host stays
 * silent, the tab is watched on a blank page and then asks again, so that it can be told the reason.
 */
export async function leaveSilentGate(
  { link, memory }: Core,
  navigation: NavigationRunner,
  { tabId, url, waits }: { tabId: number; url: string; waits: () => boolean },
): Promise<void> {
  while (waits() && !link.isSilent) await sleep(POLL_MS);
  if (!waits() || !memory.tabs.has(tabId)) return;
  if (await showBlank(navigation, tabId)) await browser.tabs.update(tabId, { url });
}
