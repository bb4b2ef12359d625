import { parseAddress } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import { isHumanCheckAnswer, isHumanCheckPage } from '../../policy/human-check.ts';
import { NO_ROBOTS } from '../../policy/robots.ts';
import type { Robots, RobotsFailure } from '../../policy/robots.ts';
import type { VerdictCode, Way } from '../../policy/verdict.ts';
import { isInternalHost, namesExactly } from '../../policy/web-access.ts';
import { judgeStored } from './judge.ts';
import { isResting, siteAt, profileAt } from './knowledge.ts';
import { loggedGet, newGroup } from './logged-get.ts';
import { readRobots, ROBOTS_MAX_BYTES } from './robots-file.ts';
import type { Requester } from './requester.ts';
import { learnFromAnswer } from '../store/rests.ts';
import { storeRobots, claimRobotsReading } from '../store/robots-copies.ts';
import { isStopped } from '../store/stop.ts';
import { causeOf } from '../net/failures.ts';
import { readUpTo, redirectOf } from '../net/http-client.ts';
import { RedirectCookies } from '../net/redirect-cookies.ts';

const MAX_REDIRECTS = 5;
const TIMEOUT_MS = 10_000;
const POLL_MS = 50;

/** What keeps us from a site's pages, but not from its robots.txt. */
const OF_PAGES_ONLY: VerdictCode[] = ['browser-only', 'image-by-fetch'];

/** A redirect may lead to any page of any site, and opens none that is closed to us. */
function mayFollow(requester: Requester, asked: Address, address: Address): boolean {
  const { outcome, code, tier } = judgeStored(
    { ...requester, web: undefined },
    { url: address.href, way: 'fetch', uncounted: true },
  );
  if (tier === 'forbidden' || isResting(requester.machine, address.host)) return false;
  // The site that was asked may keep its file under any name.
  const isTheFile = address.host === asked.host || address.path.endsWith('/robots.txt');
  return outcome !== 'deny' || (isTheFile && OF_PAGES_ONLY.includes(code));
}

async function fetchRobots(
  requester: Requester,
  site: Address,
  way: Way,
  signal: AbortSignal,
): Promise<Robots | RobotsFailure> {
  const limited = way !== 'browser' && !(requester.web && namesExactly(requester.web, site.host));
  let address = parseAddress(`${site.origin}/robots.txt`);
  const partOf = newGroup('robots', `${site.origin}/robots.txt`);
  const cookies = new RedirectCookies();

  for (let hop = 0; address && hop <= MAX_REDIRECTS; hop++) {
    // A site that the agent may reach may be internal. Where it sends us on to may not.
    const internal = address.host === site.host && (!limited || isInternalHost(site.host));
    if (!internal && address.host !== site.host && isInternalHost(address.host)) return 'redirect';
    const reply = await loggedGet(
      requester,
      address,
      { internal, signal, headers: cookies.headersFor(address) },
      { way: 'fetch', cause: hop === 0 ? 'robots' : 'redirect', partOf },
    );
    const next = redirectOf(reply, address);
    if (next !== undefined) {
      reply.close();
      await cookies.keep(reply, address);
      address = parseAddress(next);
      if (address && !mayFollow(requester, site, address)) return 'redirect';
      continue;
    }

    const { status } = reply;
    const bytes = await readUpTo(reply, ROBOTS_MAX_BYTES);
    const retryAfter = reply.header('retry-after');
    const profile = profileAt(requester, site);
    if (retryAfter !== undefined && (status === 429 || status === 503) && !profile.browserOnly) {
      learnFromAnswer(requester.machine, siteAt(requester.machine, site.host), {
        status,
        client: 'own',
        retryAfter,
      });
    }
    if (
      isHumanCheckAnswer(status, (name) => reply.header(name)) ||
      isHumanCheckPage(bytes.toString('latin1'))
    ) {
      return 'check';
    }
    if (status >= 200 && status < 300) return readRobots(bytes);
    return status >= 400 && status < 500 && status !== 429 ? NO_ROBOTS : 'server';
  }
  return 'redirect';
}

/** Reads and stores a site's robots.txt, or waits for the process that is doing so. */
export async function refreshRobots(requester: Requester, address: Address, way: Way): Promise<void> {
  const { machine } = requester;
  let reader = claimRobotsReading(machine, address);
  while (reader === 'theirs') {
    await machine.clock.sleep(POLL_MS);
    if (isStopped(machine.home)) return;
    reader = claimRobotsReading(machine, address);
  }
  if (reader !== 'ours') return;
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  const read = fetchRobots(requester, address, way, signal);
  storeRobots(machine, address, await read.catch((error: unknown) => causeOf(error, signal)));
}
