import { siteAt } from '../../native-host/admission/knowledge.ts';
import { bookSlot, recordRefusal } from '../../native-host/store/ledger.ts';

const siteOf = (machine, url) => siteAt(machine, new URL(url).hostname);

/** Writes a request into the ledger as if the agent had made it, with no wait for the pace. */
export function logRequest(
  machine,
  url,
  { agoMs = 0, kind = 'page', state = 'sent', session = 'session-1' } = {},
) {
  return bookSlot(
    machine,
    { site: siteOf(machine, url), way: 'browser', url, waitMs: -agoMs },
    { state, kind, session },
  );
}

export function logRefusal(machine, url, code, session = 'session-1') {
  recordRefusal(machine, { site: siteOf(machine, url), way: 'browser', url, code }, session);
}
