import { randomUUID } from 'node:crypto';
import { step, tell } from '../../policy/advice.ts';
import { parseAddress } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import type { Request } from '../../policy/decision.ts';
import { sessionLimitOf } from '../../policy/pace.ts';
import type { Verdict } from '../../policy/verdict.ts';
import { isInternalHost, namesExactly } from '../../policy/web-access.ts';
import { duration, excerpt } from '../../policy/words.ts';
import type { Change } from '../../protocol/consent.ts';
import { refusalOf, StromError } from '../../protocol/errors.ts';
import type { RequestGroup } from '../../protocol/request-log.ts';
import { admit, awaitSlot } from './admission.ts';
import { isChallenge, reservationOf } from './answer-signs.ts';
import { judgeStored } from './judge.ts';
import { profileAt } from './knowledge.ts';
import { loggedGet, newGroup } from './logged-get.ts';
import type { Purpose } from './logged-get.ts';
import type { Requester } from './requester.ts';
import { isOn } from '../platform/environment.ts';
import { askedForLogin, cancelSlot, loginsAsked, recordRefusal, settleSlot } from '../store/ledger.ts';
import { learnFromAnswer, restUntil } from '../store/rests.ts';
import { storeChallenge, storeReservation } from '../store/robots-copies.ts';
import { noteApproved } from '../store/sessions.ts';
import { paceSettingsOf } from '../store/site-limits.ts';
import { BadStatus, Denial, humanCheckAt, interrupted, loginAt, stopIfCancelled } from '../net/failures.ts';
import { redirectOf, requireOnline } from '../net/http-client.ts';
import type { Pool, Reply } from '../net/http-client.ts';
import { checkName } from '../net/network.ts';
import type { Incoming } from '../net/receive.ts';
import { RedirectCookies } from '../net/redirect-cookies.ts';

const MAX_REDIRECTS = 10;
/** For one request, from leaving to its last byte. */
export const REQUEST_MS = 15 * 60_000;

/** Whoever sends a request. A `Caller` is one. */
interface Sender {
  requester(): Requester;
  researchIfAny(): { name: string } | undefined;
  confirm(changes: Change[]): Promise<void>;
  signal?: AbortSignal | undefined;
  stopsAtOnce?: boolean;
  stop?: AbortSignal;
  pool?: Pool;
  partOf?: RequestGroup;
}

export interface GetOptions {
  way: 'fetch' | 'download';
  kind: 'page' | 'image';
  accept: string;
  /** It asks for one of an image's sizes. A 403 then rests nothing yet, and is thrown as a `PossibleBan`. */
  oneOfSeveral?: boolean;
}

/** A 403 that may be meant for one size alone. Whoever then gets no other size calls `rest`, and throws its error. */
export class PossibleBan extends BadStatus {
  readonly rest: () => StromError;

  constructor(address: Address, rest: () => StromError) {
    super(address, 403);
    this.rest = rest;
  }
}

/** A good answer, with the verdict on its last request. */
export interface Answered extends Incoming {
  verdict: Verdict;
}

/** Refusals that a fresh robots.txt could lift are left to `admit`, which reads it when that is due. */
function mayChange(requester: Requester, address: Address, { code }: Verdict): boolean {
  if (isOn(requester.env.STROM_OFFLINE)) return false;
  const by = code === 'browser-only' ? profileAt(requester, address).browserOnlyBy : undefined;
  return code === 'robots-path' || (by !== undefined && !by.kind.endsWith('list'));
}

/** What is refused as things stand costs the site no request, not even for its robots.txt. */
function addressUnlessRefused(requester: Requester, request: Request): Address {
  const address = parseAddress(request.url);
  const verdict = judgeStored(requester, { ...request, uncounted: true });
  if (address && verdict.outcome !== 'deny' && askedForLogin(requester.machine, verdict))
    throw loginAt(address);
  if (address && (verdict.outcome !== 'deny' || mayChange(requester, address, verdict))) return address;
  recordRefusal(requester.machine, verdict, requester.session);
  throw new Denial(verdict);
}

async function askPastLimit(sender: Sender, verdict: Verdict, slot: number, toolUse: string): Promise<void> {
  const { machine, session = '' } = sender.requester();
  try {
    await sender.confirm([{ topic: 'perSession', subject: verdict.site, value: '∞' }]);
    noteApproved(machine, session, toolUse);
  } catch {
    cancelSlot(machine, slot);
    const host = sessionLimitOf(paceSettingsOf(machine, verdict.site)).domain ?? verdict.site;
    const advice = tell`Go on with other work, or ask the human: ${step('allow.host', { host }, { perSession: '<number>' })}`;
    throw refusalOf({ ...verdict, advice });
  }
}

/** Returns when the request may leave. */
async function waitForSlot(
  sender: Sender,
  request: Request,
  options: GetOptions,
): Promise<[Verdict, number]> {
  const requester = sender.requester();
  const { signal } = sender;
  // Admitting may itself ask the site, for its robots.txt.
  stopIfCancelled(signal);
  const toolUse = randomUUID();
  const { verdict, slot } = await admit(requester, request, {
    state: 'reserved',
    kind: options.kind,
    toolUse,
  });
  if (slot === undefined) throw new Denial(verdict);
  if (verdict.code === 'session-limit') await askPastLimit(sender, verdict, slot, toolUse);
  const outcome = await awaitSlot(requester, request, slot, { as: 'in-flight', signal });
  if (outcome === 'go') return [verdict, slot];
  throw outcome === 'abandoned' ? interrupted(signal) : new Denial(outcome);
}

async function send(
  sender: Sender,
  address: Address,
  options: GetOptions,
  purpose: Purpose,
  cookies: RedirectCookies,
): Promise<Answered> {
  const requester = sender.requester();
  const { machine, env, network, web } = requester;
  // The downloader gets this far only where the list or the human has opened that very host.
  const internal =
    (web !== undefined && namesExactly(web, address.host)) ||
    (options.way === 'download' && isInternalHost(address.host));
  // Otherwise a wrong name would show only as a robots.txt that cannot be read.
  await checkName(address, { env, network, internal });
  const [verdict, slot] = await waitForSlot(sender, { url: address.href, way: options.way }, options);
  // An image that is on its way is taken whole if it may be, so that it need never be asked for again.
  const ends = options.way === 'fetch' || sender.stopsAtOnce ? sender.signal : sender.stop;
  const signal = AbortSignal.any([AbortSignal.timeout(REQUEST_MS), ...(ends ? [ends] : [])]);
  let reply: Reply | undefined;
  try {
    const headers = { accept: options.accept, ...cookies.headersFor(address) };
    reply = await loggedGet(requester, address, { internal, signal, headers, pool: sender.pool }, purpose);
    return { reply, address, verdict, signal };
  } finally {
    settleSlot(machine, slot, reply?.status);
  }
}

/** An answer that reserves the site from AI is not used: it is refused as the next request would be. */
async function refusalIfReserved(
  requester: Requester,
  { reply, address, verdict }: Answered,
): Promise<Error | undefined> {
  const reservation = await reservationOf(reply);
  if (!reservation) return undefined;
  storeReservation(requester.machine, address.host, reservation);
  const now = judgeStored(requester, { url: address.href, way: verdict.way, uncounted: true });
  return now.outcome === 'deny' ? new Denial(now) : undefined;
}

async function problemOf(
  requester: Requester,
  answered: Answered,
  { oneOfSeveral }: GetOptions,
): Promise<Error | undefined> {
  const { machine } = requester;
  const { reply, address, verdict } = answered;
  const { status } = reply;
  const humanCheck = await isChallenge(reply);
  if (humanCheck && status === 403) storeChallenge(machine, address.host);
  const logins = status === 401 ? loginsAsked(machine, verdict.site).length : 0;
  const retryAfter = reply.header('retry-after');
  const learn = (): boolean =>
    learnFromAnswer(machine, verdict.site, { status, client: 'own', retryAfter, humanCheck, logins });
  const resting = (): StromError =>
    new StromError(
      'resting',
      `${address.host} turned the request away (status ${status}) and is being left in peace.`,
      `Try again in ${duration((restUntil(machine, verdict.site) ?? 0) - machine.now())}, and do other work meanwhile.`,
    );
  if (oneOfSeveral && status === 403 && !humanCheck && retryAfter === undefined)
    return new PossibleBan(address, () => (learn(), resting()));
  if (learn()) return resting();
  if (humanCheck) return humanCheckAt(address);
  if (status === 401) return loginAt(address);
  // We ask for no range, so a part would be taken for the whole.
  return status >= 200 && status < 300 && status !== 206
    ? refusalIfReserved(requester, answered)
    : new BadStatus(address, status);
}

/** A GET under the rules: each hop of it is judged, counted and paced, and its answer is learnt from. */
export async function guardedGet(sender: Sender, url: string, options: GetOptions): Promise<Answered> {
  const requester = sender.requester();
  const research = sender.researchIfAny();
  const confirmed = new Set<string>();
  const cookies = new RedirectCookies();
  const { way } = options;
  let { partOf } = sender;
  let next = url;
  for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
    stopIfCancelled(sender.signal);
    const address = addressUnlessRefused(requester, { url: next, way: options.way });
    requireOnline(requester.env);
    if (options.way === 'fetch' && research && requester.web?.askFetch && !confirmed.has(address.host)) {
      await sender.confirm([{ topic: 'fetch', subject: research.name, value: address.href }]);
      confirmed.add(address.host);
    }

    partOf ??= newGroup('page', address.href);
    const purpose: Purpose = { way, cause: hop === 0 ? way : 'redirect', partOf };
    const answered = await send(sender, address, options, purpose, cookies);
    const redirect = redirectOf(answered.reply, address);
    const problem = redirect === undefined ? await problemOf(requester, answered, options) : undefined;
    if (redirect === undefined && !problem) return answered;
    answered.reply.close();
    if (problem) throw problem;
    await cookies.keep(answered.reply, address);
    next = redirect ?? next;
  }
  throw new StromError(
    'too-many-redirects',
    `${excerpt(url, 200)} redirects more than ${MAX_REDIRECTS} times.`,
    'The page may need a script or a login; try another source.',
  );
}
