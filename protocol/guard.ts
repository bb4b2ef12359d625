import * as z from 'zod';

const siteRule = z.object({
  scope: z.string(),
  closed: z.boolean(),
  images: z.boolean(),
  forbiddenPaths: z.array(z.string()),
});

/** What the browser's rules are made from. The extension keeps the last one. */
export const rulebook = z.object({
  /** The address of the loopback gate, with its token and a last slash. */
  gate: z.string(),
  agentIds: z.array(z.string()),
  /** The agent is at work in a research, where every site is judged. */
  everySite: z.boolean(),
  sites: z.array(siteRule),
});
export type Rulebook = z.infer<typeof rulebook>;

/** The state of a site that an agent's tab shows. */
export const siteNow = z.object({
  host: z.string(),
  /** The names that share its ledger, subdomains included. */
  scopes: z.array(z.string()),
  /** Its own image servers too. */
  pictureScopes: z.array(z.string()),
  resting: z.boolean(),
  /** How long until a request needs no waiting. */
  busyMs: z.number(),
  paced: z.boolean(),
  robotsRules: z.array(z.object({ allow: z.boolean(), pattern: z.string() })),
});
export type SiteNow = z.infer<typeof siteNow>;

export const failure = z.object({ code: z.string(), message: z.string(), hint: z.string() });

/** Which tab asks, and in which period of the agent's activity. */
export const asker = z.object({ tabId: z.number(), period: z.string() });
export type Asker = z.infer<typeof asker>;

export const heldNavigation = z.object({
  url: z.string(),
  period: z.string(),
  /** The address that redirected here, if a server did. */
  redirectedFrom: z.string().optional(),
  /** A page caused it, so it must go on as that page's own navigation. */
  byPage: z.boolean(),
});
export type HeldNavigation = z.infer<typeof heldNavigation>;

export const gateOutcome = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('release'),
    url: z.string(),
    slot: z.number().optional(),
    /** Absent for a site that is not judged. */
    site: siteNow.optional(),
  }),
  z.object({ kind: z.literal('refuse'), failure }),
  z.object({ kind: z.literal('hold') }),
  z.object({ kind: z.literal('resume') }),
]);
export type GateOutcome = z.infer<typeof gateOutcome>;

export const answerSeen = asker.extend({
  url: z.string(),
  slot: z.number().optional(),
  /** Absent where the request failed without an answer. */
  status: z.number().optional(),
  retryAfter: z.string().optional(),
  humanCheck: z.boolean().optional(),
});
export type AnswerSeen = z.infer<typeof answerSeen>;
