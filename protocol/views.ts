import * as z from 'zod';
import { DETAILS } from '../policy/detail.ts';
import { PERMISSION_WAYS } from '../policy/permission.ts';
import { SOURCE_KINDS } from '../policy/site-profile.ts';
import { TIERS } from '../policy/tier.ts';

export const permission = z.object({ way: z.enum(PERMISSION_WAYS), detail: z.enum(DETAILS) });

export const activityEntry = z.object({
  time: z.string(),
  site: z.string(),
  way: z.string(),
  /** page, post, turn, terms, image, or refused */
  kind: z.string(),
  url: z.string(),
  code: z.string(),
  status: z.number().nullable(),
  session: z.string().nullable(),
});
export type ActivityEntry = z.infer<typeof activityEntry>;

/** A site as the human sees it. */
export const siteCard = z.object({
  host: z.string(),
  site: z.string(),
  permissionSite: z.string(),
  name: z.string().nullable(),
  /** Listed or recorded. */
  isArchive: z.boolean(),
  tier: z.enum(TIERS),
  browserOnly: z.boolean(),
  source: z.enum(SOURCE_KINDS),
  termsUrl: z.string().nullable(),
  quote: z.string().nullable(),
  checked: z.string().nullable(),
  forbiddenPaths: z.array(z.string()),
  permission: permission.nullable(),
  waysOnOffer: z.array(z.enum(PERMISSION_WAYS)),
  /** The pace that holds under a permission. */
  paceSeconds: z.number(),
  perHour: z.number().nullable(),
  requestsThisHour: z.number(),
  nextSlotInMs: z.number(),
  restsForMs: z.number(),
  refusals: z.array(activityEntry),
});
export type SiteCard = z.infer<typeof siteCard>;
