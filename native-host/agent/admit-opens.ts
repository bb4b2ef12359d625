import { wordedHere } from '../platform/our-name.ts';
import { step, tell } from '../../policy/advice.ts';
import type { Advice } from '../../policy/advice.ts';
import { parseAddress } from '../../policy/address.ts';
import type { Request } from '../../policy/decision.ts';
import type { Verdict, Way } from '../../policy/verdict.ts';
import { refusalOf } from '../../protocol/errors.ts';
import type { Failure } from '../../protocol/errors.ts';
import { namesOurExtension } from '../../protocol/identity.ts';
import { admit, awaitSlot } from '../admission/admission.ts';
import { isGuarded, judgeStored } from '../admission/judge.ts';
import { isArchive } from '../admission/knowledge.ts';
import { learnRobots } from '../admission/learn-robots.ts';
import { proxyRefusal } from '../admission/proxies.ts';
import type { Requester } from '../admission/requester.ts';
import { askedForLogin, cancelSlot, recordRefusal } from '../store/ledger.ts';
import { addressesInText } from './addresses-in-text.ts';
import type { AgentCall } from './agent-call.ts';
import { advise, askHuman, refuse, refuseUnasked } from './answer.ts';
import type { Answer } from './answer.ts';
import { logToolRequests, reportsBack } from './tool-requests.ts';

export const MOST_OPENS_A_CALL = 20;

export const ONE_AT_A_TIME = {
  code: 'pace',
  message: 'This call would open several pages at once, faster than the rules allow.',
  hint: 'Open one page a call.',
};

/** Outside a research only archives and our own pages are judged, also where a scheme such as `view-source:` wraps one. */
export function isGuardedUrl(requester: Requester, url: string): boolean {
  const address = parseAddress(url);
  if (address) return isGuarded(requester, address);
  if (requester.researchDir !== undefined || namesOurExtension(url)) return true;
  return addressesInText(url).some((inner) => isGuardedUrl(requester, inner));
}

export function refuseAndRecord(requester: Requester, verdict: Verdict): Answer {
  recordRefusal(requester.machine, verdict, requester.session);
  return refuse(refusalOf(verdict));
}

export function refuseProxied(requester: Requester, urls: string[], way: Way): Answer | undefined {
  const refusal = urls.map((url) => proxyRefusal(requester, url, way)).find(Boolean);
  return refusal && refuse(refusal);
}

/** The refusal of the first address that is closed or resting by what is stored. Nothing is counted. */
export function refuseClosed(requester: Requester, urls: string[], way: Way): Answer | undefined {
  for (const url of urls.filter((each) => isGuardedUrl(requester, each))) {
    const verdict = judgeStored(requester, { url, way, uncounted: true });
    if (verdict.outcome === 'deny') return refuseAndRecord(requester, verdict);
  }
  return refuseProxied(requester, urls, way);
}

interface Open {
  request: Request;
  verdict: Verdict;
  slot: number | undefined;
}

const needsConsent = ({ verdict }: Open): boolean => verdict.outcome === 'ask' || verdict.confirm === true;

function questionOf({ verdict }: Open): Failure {
  if (verdict.outcome === 'ask') return refusalOf(verdict);
  return {
    code: 'confirm',
    message: `This research asks the human before each fetch: ${verdict.url}`,
    hint: '',
  };
}

export function readWithStrom({ researchDir }: Requester, url: string): Advice {
  return tell`Read it with: ${step('web.fetch', { url }, researchDir === undefined ? { to: '<folder>' } : {})}`;
}

/** What `strom web fetch` would not ask for, or would look into before it hands it over. */
async function refuseBlindFetch(requester: Requester, opens: Open[]): Promise<Answer | undefined> {
  for (const { verdict } of opens) {
    const address = verdict.way === 'fetch' ? parseAddress(verdict.url) : undefined;
    if (!address) continue;
    if (askedForLogin(requester.machine, verdict))
      return refuse((await import('../net/failures.ts')).loginAt(address));
    // Of a forbidden site only the terms get this far.
    const keepsImages = verdict.tier !== 'allowed' && verdict.tier !== 'forbidden';
    const isBundle = ['.pdf', '.zip'].includes(address.path.slice(-4).toLowerCase());
    if (isBundle && keepsImages && isArchive(requester.machine, address.host)) {
      const message = `This file may hold scans, and those of ${address.host} are not taken by a fetch.`;
      return refuse({ code: 'use-strom-fetch', message, hint: readWithStrom(requester, address.href) });
    }
  }
  return undefined;
}

async function refusalAmong(requester: Requester, opens: Open[]): Promise<Answer | undefined> {
  const refused = opens.find(({ verdict }) => verdict.outcome === 'deny');
  if (refused) return refuse(refusalOf(refused.verdict));
  const blind = await refuseBlindFetch(requester, opens);
  if (blind) return blind;
  const paced = opens.flatMap(({ verdict }) => (verdict.gapMs ? [verdict.site] : []));
  if (new Set(paced).size < paced.length) return refuse(ONE_AT_A_TIME);
  const question = opens.find(needsConsent);
  return question && !requester.canAsk ? refuseUnasked(questionOf(question)) : undefined;
}

/**
 * Counts the pages that one tool call opens and waits for their slots: all of them, or none.
 * A `ticket` is left for the extension, which sees the same request again.
 */
export async function admitOpens(
  { requester, event }: AgentCall,
  urls: string[],
  way: Way,
  leavesAs: 'sent' | 'ticket',
): Promise<Answer | undefined> {
  const proxied = refuseProxied(requester, urls, way);
  if (proxied) return proxied;
  const requests = urls.filter((url) => isGuardedUrl(requester, url)).map((url) => ({ url, way }));
  if (requests.length > MOST_OPENS_A_CALL) return refuse(ONE_AT_A_TIME);
  if (requests.length > 1) await Promise.all(requests.map((request) => learnRobots(requester, request)));

  const opens: Open[] = [];
  for (const request of requests) {
    const admission = await admit(requester, request, {
      state: 'reserved',
      kind: 'page',
      toolUse: event.toolUse,
    });
    opens.push({ request, ...admission });
  }
  let refusal = await refusalAmong(requester, opens);
  for (const { request, slot } of opens) {
    if (refusal || slot === undefined) continue;
    const outcome = await awaitSlot(requester, request, slot, { as: leavesAs });
    if (typeof outcome === 'object') refusal = refuse(refusalOf(outcome));
  }
  if (refusal) {
    for (const { slot } of opens) if (slot !== undefined) cancelSlot(requester.machine, slot);
    return refusal;
  }

  if (leavesAs === 'sent' && !reportsBack(event)) {
    const counted = opens.flatMap(({ slot, verdict }) => (slot === undefined ? [] : [verdict.url]));
    logToolRequests(requester, counted, { way, evidence: 'unseen' });
  }
  const question = opens.find(needsConsent);
  if (question) return askHuman(questionOf(question));
  const crowded = opens.find(({ verdict }) => verdict.crowded)?.verdict;
  return crowded && advise({ code: 'pace', message: wordedHere(crowded.advice, process.env), hint: '' });
}
