import { randomUUID } from 'node:crypto';
import { siteAt } from '../../native-host/admission/knowledge.ts';
import { recordRefusal } from '../../native-host/store/ledger.ts';
import { loggedRequests } from '../../native-host/store/logged-requests.ts';
import { logRequests } from '../../native-host/store/request-log.ts';

const siteOf = (machine, url) => siteAt(machine, new URL(url).hostname);

/** Writes a request into the log as if it had left an agent's tab. It is a page unless it is `partOf` one. */
export function logRequest(machine, url, { agoMs = 0, partOf = undefined, ...facts } = {}) {
  const key = randomUUID();
  const record = {
    ...{ wall: Math.round(machine.wall() - agoMs), key, site: siteOf(machine, url), method: 'GET', url },
    ...{ status: 200, failure: null, way: 'browser', evidence: 'seen', session: 'session-1' },
    cause: partOf ? 'page' : 'open',
    partOf: { key, kind: 'page', url, images: null, ...partOf },
    ...facts,
  };
  logRequests(machine, [record]);
  return record;
}

/** The log as `net log --requests` gives it, but the earliest first. */
export function requestsLogged(machine, site = undefined) {
  const all = { direction: 'forth', from: null, limit: 100_000 };
  return loggedRequests(machine, site && { site }, all).map(({ entry }) => entry);
}

export function logRefusal(machine, url, code, session = 'session-1') {
  recordRefusal(machine, { site: siteOf(machine, url), way: 'browser', url, code }, session);
}
