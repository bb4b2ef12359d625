import type { Environment } from '../../platform/environment.ts';
import type { Machine } from '../../store/machine.ts';

/** What the host answers its browser with. */
export interface BrowserHost {
  machine: Machine;
  env: Environment;
  /** Tells the pages of a change. Returns once the browser holds the rules as they are stored now. */
  changed(what: 'ledger' | 'waiting'): Promise<void>;
}
