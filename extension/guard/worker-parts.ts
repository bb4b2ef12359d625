import type { Debugging } from './debugging.ts';
import type { GuardApi } from './guard-api.ts';
import type { HostLink } from '../platform/host-link.ts';
import type { Listeners } from '../platform/listeners.ts';

/** What the service worker hands to each of its parts. A part adds its `chrome` listeners at once. */
export interface WorkerParts {
  link: HostLink;
  guard: GuardApi;
  debugging: Debugging;
  /** The host says that the ledger or a research has changed. */
  onChanged: Listeners<['ledger' | 'waiting']>;
}
