import * as z from 'zod';
import { bookPages, captured, captureOrder, part, progress } from './capture.ts';
import { question, reply } from './consent.ts';
import { answerSeen, asker, failure, gateOutcome, heldNavigation, rulebook, siteNow } from './guard.ts';
import { HUMAN_METHODS } from './human-methods.ts';
import { done, nothing } from './rpc.ts';

const versions = z.object({ protocol: z.int(), version: z.string() });
const address = z.object({ url: z.string() });

/** What a running save asks of the command that ordered it. The host passes these on. */
export const SAVER_METHODS = {
  'save.check': { params: address, result: done },
  'save.part': { params: part, result: done },
  'save.progress': { params: progress, result: done },
};

/** What a command may ask of the extension. The host passes these on. */
export const RELAYED_METHODS = {
  'browser.status': { params: nothing, result: versions.extend({ agentInstalled: z.boolean() }) },
  'consent.ask': { params: question, result: reply },
  /** The hook's word: an agent is about to use the browser, and in this tab. */
  'agent.acts': {
    params: z.object({ tabId: z.number().optional() }),
    result: z.object({ url: z.string().optional(), refusal: failure.optional() }),
  },
  'agent.ended': { params: nothing, result: done },
  'save.run': { params: captureOrder, result: captured },
  'save.pages': { params: address, result: bookPages },
  'save.download': {
    params: z.object({ tabId: z.number(), name: z.string(), base64: z.string(), last: z.boolean() }),
    result: done,
  },
};

/** The host's socket. It can ask the human, but nothing on it answers for them. */
export const SOCKET_METHODS = {
  ...RELAYED_METHODS,
  /** Returns once the browser holds the rules as they are stored now. */
  refresh: { params: nothing, result: done },
};

export const EXTENSION_METHODS = {
  ...RELAYED_METHODS,
  'rules.update': { params: rulebook, result: done },
  /** Something in the ledger or in a research has changed. */
  changed: { params: z.object({ what: z.enum(['ledger', 'waiting']) }), result: done },
  'gate.held': { params: z.object({ tabId: z.number() }), result: heldNavigation.nullable() },
  /** Waits until the owner of the new tab with this gate address is known. Gives where it was going. */
  'gate.unowned': { params: address, result: address.nullable() },
  'gate.outcome': { params: z.object({ tabId: z.number(), outcome: gateOutcome }), result: done },
};

export const HOST_METHODS = {
  ...SAVER_METHODS,
  ...HUMAN_METHODS,
  hello: {
    params: versions,
    result: versions.extend({ rulebook: rulebook.optional(), agentIdleMs: z.number().optional() }),
  },
  'tab.answered': { params: answerSeen, result: done },
  /** Judges the page that a tab shows, without counting it. */
  'tab.judge': {
    params: asker.extend(address.shape),
    result: z.object({ refusal: failure.optional(), site: siteNow.optional() }),
  },
  /** Counts a form that was sent. */
  'tab.posted': { params: asker.extend(address.shape), result: z.object({ slot: z.number().optional() }) },
  /** Waits for the slot of a viewer's turn to another image. */
  'tab.turn': { params: asker.extend(address.shape), result: z.object({ slot: z.number().optional() }) },
  'tab.blocked': { params: asker.extend({ url: z.string(), code: z.string().optional() }), result: done },
};
