import type { SOCKET_METHODS } from '../../protocol/methods.ts';
import type { Result } from '../../protocol/rpc.ts';
import { askBrowsers } from './browser-link.ts';
import type { Machine } from '../store/machine.ts';

export type BrowserStatus = Result<typeof SOCKET_METHODS, 'browser.status'>;

const TIMEOUT_MS = 3000;

/** What the extension says in each running browser: undefined where it does not answer. */
export function browserStatuses(machine: Machine): Promise<(BrowserStatus | undefined)[]> {
  return askBrowsers(machine, TIMEOUT_MS, (call) => call('browser.status', {}));
}
