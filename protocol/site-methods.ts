import * as z from 'zod';
import { loggedGroup, loggedRequest } from './request-log.ts';
import { done, nothing } from './rpc.ts';
import { activityEntry, permission, siteCard } from './views.ts';

const host = z.object({ host: z.string() });

/** A place in a site's timeline. Unlike a count of entries, it stays put while new ones arrive. */
const place = z.object({ wall: z.number(), rank: z.int() });

const next = place.nullable();

/** `sent` are known to have left, and `unseen` may have. */
const totals = z.object({ sent: z.int(), unseen: z.int(), refusals: z.int() });
export type Totals = z.infer<typeof totals>;

/** A day by the user's calendar. Its totals are of the whole day, also where its entries go on in the next page. */
const activityDay = z.object({
  day: z.string(),
  totals,
  groups: z.array(loggedGroup),
  refusals: z.array(activityEntry),
});
export type ActivityDay = z.infer<typeof activityDay>;

const activityPage = z.object({ days: z.array(activityDay), next });
export type ActivityPage = z.infer<typeof activityPage>;

const requestsPage = z.object({ entries: z.array(loggedRequest), next });
export type RequestsPage = z.infer<typeof requestsPage>;

const exportPage = z.object({ entries: z.array(z.union([loggedRequest, activityEntry])), next });
export type ExportPage = z.infer<typeof exportPage>;

const activeSite = totals.extend({ site: z.string(), name: z.string().nullable() });
export type ActiveSite = z.infer<typeof activeSite>;

/** What the popup and the activity page ask of the host. */
export const SITE_METHODS = {
  'site.card': { params: z.object({ url: z.string() }), result: siteCard },
  'site.permit': {
    params: host.extend({ permission: permission.nullable() }),
    result: z.object({ woken: z.int() }),
  },
  'site.unblock': { params: host, result: done },
  'activity.sites': {
    params: nothing,
    result: z.array(activeSite),
  },
  'activity.list': {
    params: z.object({ site: z.string(), before: place.nullable() }),
    result: activityPage,
  },
  /** The requests of one page or save, the earliest first. */
  'activity.requests': { params: z.object({ group: z.int(), after: next }), result: requestsPage },
  /** All of a site's requests and refusals, the earliest first. */
  'activity.export': { params: z.object({ site: z.string(), after: next }), result: exportPage },
};
