import * as z from 'zod';
import { RESERVATIONS } from '../policy/reservation.ts';
import { advice, failure } from './failure.ts';

const siteRule = z.object({
  scope: z.string(),
  closed: z.boolean(),
  images: z.boolean(),
  forbiddenPaths: z.array(z.string()),
});

/** What the browser needs to guard by itself. The extension keeps the last one. */
export const rulebook = z.object({
  /** The address of the loopback gate, with its token and a last slash. */
  gate: z.string(),
  agentIds: z.array(z.string()),
  /** The agent is at work in a research, where every site is judged. */
  everySite: z.boolean(),
  /** The human has stopped the agent, so its tabs may ask no site for anything. */
  stopped: z.boolean(),
  sites: z.array(siteRule),
});
export type Rulebook = z.infer<typeof rulebook>;

/** Which tab asks about which address, and in which period of the agent's activity. */
export const asking = z.object({ tabId: z.number(), period: z.string(), url: z.string() });
export type Asking = z.infer<typeof asking>;

export const opening = asking.extend({
  /** A form is being sent, which cannot wait. */
  post: z.boolean(),
  /** The address whose open this one continues, by a server's redirect or a viewer's turn. */
  continues: z.string().optional(),
});
export type Opening = z.infer<typeof opening>;

export const passage = z.discriminatedUnion('kind', [
  /** `slot` is absent for a request that is not counted. */
  z.object({ kind: z.literal('go'), slot: z.number().optional() }),
  /** Ask again for the same address after `waitMs`. */
  z.object({ kind: z.literal('hold'), waitMs: z.number(), reason: z.string(), advice }),
  z.object({ kind: z.literal('refuse'), failure }),
]);
export type Passage = z.infer<typeof passage>;

export const answerSeen = z.object({
  url: z.string(),
  /** The page whose viewer has asked for it, and which rests with it. */
  feeds: z.string().optional(),
  slot: z.number().optional(),
  /** Absent where the request failed without an answer. */
  status: z.number().optional(),
  retryAfter: z.string().optional(),
  humanCheck: z.boolean().optional(),
  reservation: z.enum(RESERVATIONS).optional(),
});
export type AnswerSeen = z.infer<typeof answerSeen>;
