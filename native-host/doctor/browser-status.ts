import { setTimeout as sleep } from 'node:timers/promises';
import type { SOCKET_METHODS } from '../../protocol/methods.ts';
import type { Result } from '../../protocol/rpc.ts';
import { linkBrowsers } from '../bridge/browser-link.ts';
import type { Machine } from '../store/machine.ts';

export type BrowserStatus = Result<typeof SOCKET_METHODS, 'browser.status'>;

const PATIENCE_MS = 3000;

/** What the extension says in each running browser: undefined where it does not answer. */
export async function browserStatuses(machine: Machine): Promise<(BrowserStatus | undefined)[]> {
  const links = await linkBrowsers(machine);
  return Promise.all(
    links.map((link) =>
      Promise.race([link.call('browser.status', {}), sleep(PATIENCE_MS, undefined, { ref: false })])
        .catch(() => undefined)
        .finally(() => link.close()),
    ),
  );
}
