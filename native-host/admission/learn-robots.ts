import { parseAddress } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import type { Request } from '../../policy/decision.ts';
import type { Verdict, VerdictCode } from '../../policy/verdict.ts';
import { isOn } from '../platform/environment.ts';
import { robotsAreDue } from '../store/robots-copies.ts';
import { judgeStored } from './judge.ts';
import { isResting, profileAt } from './knowledge.ts';
import type { Requester } from './requester.ts';

/** Rows that robots.txt cannot change, and sites that we ask for nothing. */
const DECIDED_WITHOUT_ROBOTS: VerdictCode[] = [
  'stopped',
  'bridge',
  'web-off',
  'not-on-allow-list',
  'private-address',
  'forbidden-path',
  'manual-only',
];

function needsRobots(requester: Requester, address: Address, request: Request): boolean {
  const { machine } = requester;
  if (!robotsAreDue(machine, address)) return false;
  const verdict = judgeStored(requester, { ...request, url: address.href, uncounted: true });
  const listedBrowserOnly = profileAt(requester, address).browserOnlyBy?.kind.endsWith('list') === true;
  const shutByList = listedBrowserOnly && ['browser-only', 'needs-permission'].includes(verdict.code);
  return !(
    isResting(machine, address.host) ||
    shutByList ||
    verdict.tier === 'forbidden' ||
    DECIDED_WITHOUT_ROBOTS.includes(verdict.code)
  );
}

/** Reads the robots.txt of the site, and for a viewer those of its image servers, where that is due. */
export async function learnRobots(requester: Requester, request: Request): Promise<void> {
  const address = parseAddress(request.url);
  if (!address || requester.robots || isOn(requester.env.STROM_OFFLINE)) return;
  const read = async (at: Address): Promise<void> => {
    // The HTTP client is loaded only now, which keeps the hook's usual call quick.
    const { refreshRobots } = await import('./robots-fetch.ts');
    await refreshRobots(requester, at, request.way);
  };
  if (needsRobots(requester, address, request)) await read(address);

  const servers = request.way === 'browser' ? profileAt(requester, address).imageServers : [];
  if (servers.length === 0 || judgeStored(requester, { ...request, uncounted: true }).outcome === 'deny')
    return;
  for (const server of servers) {
    const there = parseAddress(`${new URL(address.origin).protocol}//${server}/`);
    if (there && needsRobots(requester, there, request)) await read(there);
  }
}

/** Judges with robots.txt up to date. It counts nothing. */
export async function judge(requester: Requester, request: Request): Promise<Verdict> {
  await learnRobots(requester, request);
  return judgeStored(requester, request);
}
