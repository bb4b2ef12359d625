import type { Debugging } from './guard/debugging.ts';
import type { GuardApi } from './guard/guard-api.ts';
import type { HostLink } from './host-link.ts';
import type { Listeners } from './listeners.ts';

/** What the service worker hands to each of its parts. A part adds its `chrome` listeners at once. */
export interface WorkerParts {
  link: HostLink;
  guard: GuardApi;
  debugging: Debugging;
  /** The host says that the ledger or a research has changed. */
  onChanged: Listeners<['ledger' | 'waiting']>;
}
