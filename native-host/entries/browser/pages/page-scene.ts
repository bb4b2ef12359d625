import type { Requester } from '../../../admission/requester.ts';

/** What the host answers the extension's pages with. */
export interface PageRequester extends Requester {
  /** Tells the pages of a change. Returns once the browser holds the rules as they are stored now. */
  changed(what: 'ledger' | 'waiting'): Promise<void>;
}
