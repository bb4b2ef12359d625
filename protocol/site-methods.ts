import * as z from 'zod';
import { done, nothing } from './rpc.ts';
import { activityEntry, permission, siteCard } from './views.ts';

const host = z.object({ host: z.string() });

/** A place in a site's timeline. Unlike a count of entries, it stays put while new ones arrive. */
const place = z.object({ wall: z.number(), rank: z.int() });

const activityPage = z.object({ entries: z.array(activityEntry), next: place.nullable() });
export type ActivityPage = z.infer<typeof activityPage>;

const activeSite = z.object({
  site: z.string(),
  name: z.string().nullable(),
  requests: z.int(),
  refusals: z.int(),
});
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
};
