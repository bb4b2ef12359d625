import * as z from 'zod';
import { question, reply } from '../../../protocol/consent.ts';
import { failure } from '../../../protocol/failure.ts';
import { HUMAN_METHODS } from '../../../protocol/human-methods.ts';
import { lostRules, MEND_RULES } from '../../../protocol/lost-rules.ts';
import { done, nothing } from '../../../protocol/rpc.ts';

/** The name of the runtime port between one of our pages and the service worker. */
export const PAGE_PORT = 'page';

const linkState = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['connecting', 'connected', 'missing']) }),
  z.object({ kind: z.literal('crashed'), failure: failure.optional() }),
  lostRules.extend({ kind: z.literal('rules-lost') }),
  z.object({ kind: z.literal('outdated'), older: z.enum(['host', 'extension']), hostVersion: z.string() }),
]);

const topic = z.enum(['ledger', 'log', 'waiting', 'tabs', 'badge']);
export type Topic = z.infer<typeof topic>;

const tab = z.object({ tabId: z.int() });
const asked = z.object({ id: z.string() });

const tabState = z.object({
  owner: z.enum(['human', 'agent', 'taken-over']),
  humanCheck: z.boolean(),
  /** The address that the tab is about, where that is a web address. */
  url: z.string().nullable(),
});
export type TabState = z.infer<typeof tabState>;

/** What the service worker answers by itself. */
export const WORKER_METHODS = {
  'link.retry': { params: nothing, result: done },
  'link.mendRules': MEND_RULES,
  'agent.installed': { params: nothing, result: z.boolean() },
  'agent.stopped': { params: nothing, result: z.boolean() },
  'agent.stop': { params: nothing, result: done },
  'agent.resume': { params: nothing, result: done },
  'badge.waiting': { params: nothing, result: z.int() },
  'tab.state': { params: tab, result: tabState },
  'tab.takeOver': { params: tab, result: done },
  'tab.handBack': { params: tab, result: done },
  'consent.question': { params: asked, result: question },
  'consent.answer': { params: asked.extend({ reply }), result: done },
};

/** All that a page may ask. */
export const ASKED_BY_PAGES = { ...HUMAN_METHODS, ...WORKER_METHODS };

export const TOLD_TO_PAGES = {
  link: { params: linkState, result: done },
  changed: { params: z.object({ what: topic }), result: done },
};
