import { parseAddress } from '../../../policy/address.ts';
import type { RequestRecord, TabRequest } from '../../../protocol/request-log.ts';
import { siteAt } from '../../admission/knowledge.ts';
import type { Machine } from '../../store/machine.ts';
import { logRequests } from '../../store/request-log.ts';
import { sessionOfTab } from '../../store/sessions.ts';

/** Looks each key up once, since a page's requests share their host and tab. */
function once<Key, Value>(lookUp: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => (known.has(key) ? known : known.set(key, lookUp(key))).get(key) as Value;
}

/** Logs what has left the agent's tabs. Without the hook, an active period stands in for the session. */
export function logTabRequests(machine: Machine, requests: TabRequest[]): null {
  const siteOf = once((host: string) => siteAt(machine, host));
  const sessionOf = once((tabId: number) => sessionOfTab(machine, String(tabId))?.id);
  const records = requests.flatMap(({ tabId, period, ...request }): RequestRecord[] => {
    const host = parseAddress(request.url)?.host;
    if (host === undefined) return [];
    return [{ ...request, site: siteOf(host), way: 'browser', session: sessionOf(tabId) ?? period }];
  });
  logRequests(machine, records);
  return null;
}
