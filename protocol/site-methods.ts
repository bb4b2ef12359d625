import * as z from 'zod';
import { done, nothing } from './rpc.ts';
import { activityEntry, permission, siteCard } from './views.ts';

const host = z.object({ host: z.string() });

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
    result: z.array(z.object({ site: z.string(), name: z.string().nullable() })),
  },
  'activity.list': {
    params: z.object({ site: z.string(), skip: z.int().min(0) }),
    result: z.object({ entries: z.array(activityEntry), more: z.boolean() }),
  },
};
