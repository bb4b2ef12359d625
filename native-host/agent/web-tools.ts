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
import { isGuardedUrl, admitOpens, refuseAndRecord, refuseProxied } from './admit-opens.ts';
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

export async function beforeFetch(call: AgentCall): Promise<Answer | undefined> {
  const { requester, event } = call;
  const url = textOf(event.input.url);
  if (url === undefined) return refuse(NO_ADDRESS);
  const proxied = refuseProxied(requester, [url], 'fetch');
  if (proxied) return proxied;
  const address = parseAddress(url);
  if (address && !isGuardedUrl(requester, url)) return undefined;

  const request = { url, way: 'fetch', uncounted: true } as const;
  await learnRobots(requester, request);
  if (address && !hasClosedPaths(requester, address)) return admitOpens(call, [url], 'fetch', 'sent');

  const verdict = judgeStored(requester, request);
  if (!address || verdict.outcome === 'deny') return refuseAndRecord(requester, verdict);
  // The terms and robots.txt of a forbidden site.
  if (verdict.code !== 'ok') return admitOpens(call, [url], 'fetch', 'sent');
  return refuse({
    code: 'use-strom-fetch',
    message: `This page is open, but ${address.host} has closed paths, and WebFetch would follow a redirect into them unseen.`,
    hint: tell`Read it with: ${step('web.fetch', { url: address.href }, requester.researchDir === undefined ? { to: '<folder>' } : {})}`,
  });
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

/** A result gives the status as a number; a failure, only in its words. */
function answerIn(response: unknown): { status: number | undefined; retryAfter: string | undefined } {
  const words = textOf(isRecord(response) ? response.result : response) ?? '';
  const code = isRecord(response) ? response.code : /(?:status code|HTTP) (\d{3})\b/.exec(words)?.[1];
  return { status: Number(code) || undefined, retryAfter: /^Retry-After: *(.+)$/im.exec(words)?.[1] };
}

export async function afterFetch({ requester, event }: AgentCall): Promise<Answer | undefined> {
  const { machine } = requester;
  const address = parseAddress(textOf(event.input.url) ?? '');
  if (!address || !isJudged(requester, address)) return undefined;
  const { status, retryAfter } = answerIn(event.response);
  const slot = event.toolUse && slotOfToolUse(machine, event.toolUse, requester.session);
  if (slot) settleSlot(machine, slot, status);
  logFetch({ requester, event }, address.href, status);

  const site = siteAt(machine, address.host);
  if (!status || !learnFromAnswer(machine, site, { status, retryAfter, client: 'agent' })) return undefined;
  await tellHosts(machine, 'refresh');
  const rest = duration(Math.max(0, (restUntil(machine, site) ?? 0) - machine.now()));
  const hint = 'Do not try it another way; do other work meanwhile.';
  return advise({ code: 'resting', message: `${site} answered ${status} and now rests for ${rest}.`, hint });
}
