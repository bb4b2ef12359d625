import { step, tell } from '../../policy/advice.ts';
import { parseAddress } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import { duration, excerpt } from '../../policy/words.ts';
import { judgeStored } from '../admission/judge.ts';
import { learnRobots } from '../admission/learn-robots.ts';
import { isJudged, siteAt, profileAt } from '../admission/knowledge.ts';
import type { Requester } from '../admission/requester.ts';
import { isRecord, textOf } from '../platform/json.ts';
import { settleSlot, slotOfToolUse } from '../store/ledger.ts';
import { learnFromAnswer, restUntil } from '../store/rests.ts';
import type { AgentCall } from './agent-call.ts';
import { advise, askHuman, refuse, refuseUnasked } from './answer.ts';
import type { Answer } from './answer.ts';
import { tellHosts } from '../net/tell-hosts.ts';
import {
  isGuardedUrl,
  admitOpens,
  MOST_OPENS_A_CALL,
  ONE_AT_A_TIME,
  readWithStrom,
  refuseAndRecord,
  refuseClosed,
  refuseProxied,
} from './admit-opens.ts';
import type { AgentEvent } from './event.ts';
import type { FetchTool } from './fetch-tools.ts';
import { logFetch } from './tool-requests.ts';

export const NO_ADDRESS = {
  code: 'bad-address',
  message: 'The tool was given no address.',
  hint: 'Give one in "url", such as https://archive.example/book/1',
};

function hasClosedPaths(requester: Requester, address: Address): boolean {
  const { forbiddenPaths, robots } = profileAt(requester, address);
  return forbiddenPaths.length > 0 || robots.some((copy) => copy.pathRules.length > 0);
}

/** Such a tool follows redirects that the hook cannot see. */
async function refuseFetch({ requester, event }: AgentCall, url: string): Promise<Answer | undefined> {
  const request = { url, way: 'fetch', uncounted: true } as const;
  await learnRobots(requester, request);
  const address = parseAddress(url);
  if (address && !hasClosedPaths(requester, address)) return undefined;

  const verdict = judgeStored(requester, request);
  if (!address || verdict.outcome === 'deny') return refuseAndRecord(requester, verdict);
  // The terms and robots.txt of a forbidden site.
  if (verdict.code !== 'ok') return undefined;
  return refuse({
    code: 'use-strom-fetch',
    message: `This page is open, but ${address.host} has closed paths, and ${event.tool} would follow a redirect into them unseen.`,
    hint: readWithStrom(requester, address.href),
  });
}

export async function beforeFetch(call: AgentCall, { urls, crawls }: FetchTool): Promise<Answer | undefined> {
  const { requester } = call;
  if (urls.length === 0) return refuse(NO_ADDRESS);
  const proxied = refuseProxied(requester, urls, 'fetch');
  if (proxied) return proxied;
  const judged = urls.filter((url) => !parseAddress(url) || isGuardedUrl(requester, url));
  if (judged.length > (crawls ? 0 : MOST_OPENS_A_CALL))
    return refuseClosed(requester, judged.slice(0, 1), 'fetch') ?? refuse(ONE_AT_A_TIME);
  for (const url of judged) {
    const refusal = await refuseFetch(call, url);
    if (refusal) return refusal;
  }
  return judged.length > 0 ? admitOpens(call, judged, 'fetch', 'sent') : undefined;
}

export function beforeSearch({ requester, event }: AgentCall): Answer | undefined {
  if (requester.web?.search === false) {
    const hint = tell`Ask the human: ${step('web.config', { search: 'on' })}`;
    return refuse({ code: 'web-off', message: 'Web search is switched off for this research.', hint });
  }
  if (!requester.web?.askSearch) return undefined;
  const message = `This research asks the human before each search: ${excerpt(textOf(event.input.query) ?? '', 300)}`;
  return (requester.canAsk ? askHuman : refuseUnasked)({ code: 'confirm', message, hint: '' });
}

interface Answered {
  status: number | undefined;
  retryAfter?: string | undefined;
}

/** WebFetch's result gives the status as a number; a failure, only in its words. */
function answerIn({ tool, name, response }: AgentEvent): Answered {
  // What another tool gives without failing is the page's own text.
  if (tool !== 'WebFetch' && name === 'PostToolUse') return { status: undefined };
  const words = textOf(isRecord(response) ? response.result : response) ?? '';
  const code = isRecord(response)
    ? response.code
    : /(?:status code|HTTP(?: error)?):? (\d{3})\b/.exec(words)?.[1];
  return { status: Number(code) || undefined, retryAfter: /^Retry-After: *(.+)$/im.exec(words)?.[1] };
}

/** Rests the site if its answer to a tool of the agent's asks for that, and says so. */
export async function restAfter(
  { machine }: Requester,
  url: string,
  { status, retryAfter }: Answered,
): Promise<Answer | undefined> {
  const site = siteAt(machine, parseAddress(url)?.host ?? '');
  if (!status || !learnFromAnswer(machine, site, { status, retryAfter, client: 'agent' })) return undefined;
  await tellHosts(machine, 'refresh');
  const rest = duration(Math.max(0, (restUntil(machine, site) ?? 0) - machine.now()));
  const hint = 'Do not try it another way; do other work meanwhile.';
  return advise({ code: 'resting', message: `${site} answered ${status} and now rests for ${rest}.`, hint });
}

export async function afterFetch(call: AgentCall, { urls }: FetchTool): Promise<Answer | undefined> {
  const { requester, event } = call;
  const { machine } = requester;
  const addresses = urls
    .flatMap((url) => parseAddress(url) ?? [])
    .filter((each) => isJudged(requester, each));
  if (!addresses[0]) return undefined;
  // Of several pages, a failure does not say which it is about.
  const answer = urls.length === 1 ? answerIn(event) : { status: undefined };
  const slot = event.toolUse && slotOfToolUse(machine, event.toolUse, requester.session);
  if (slot) settleSlot(machine, slot, answer.status);
  for (const { href } of addresses) logFetch(call, href, answer.status);
  return restAfter(requester, addresses[0].href, answer);
}
