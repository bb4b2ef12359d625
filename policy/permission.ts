import type { Detail } from './detail.ts';
import { closesWholeSite } from './forbidden-path.ts';
import type { Standing } from './standing.ts';
import { isStricter } from './tier.ts';

export const PERMISSION_WAYS = ['slow', 'browser', 'manual'] as const;
export type PermissionWay = (typeof PERMISSION_WAYS)[number];

export interface Permission {
  way: PermissionWay;
  /** The highest detail at which a tiled scan may be saved. */
  detail: Detail;
}

/** Manual, forbidden, or closed from its root: no permission opens such a site. */
export function nothingOpens(standing: Standing): boolean {
  return isStricter(standing.tier, 'restricted') || standing.forbiddenPaths.some(closesWholeSite);
}

/** The permissions that the human may give this site. */
export function waysOnOffer(standing: Standing): PermissionWay[] {
  if (nothingOpens(standing)) return [];
  return standing.browserOnly ? ['browser', 'manual'] : [...PERMISSION_WAYS];
}

/** Whether scans of this site come only by the human's permission. */
export function needsPermission(standing: Pick<Standing, 'tier' | 'browserOnly'>): boolean {
  return standing.tier !== 'allowed' || standing.browserOnly;
}

/** Whether the agent's browser may open no page of the site at all. */
export function closedToBrowser(standing: Standing, permission: Permission | undefined): boolean {
  if (nothingOpens(standing) || permission?.way === 'manual') return true;
  return standing.browserOnly && permission?.way !== 'browser';
}

/** Whether the agent's browser may show and save the site's images. */
export function imagesOpenToBrowser(standing: Standing, permission: Permission | undefined): boolean {
  if (closedToBrowser(standing, permission)) return false;
  return !needsPermission(standing) || permission?.way === 'browser';
}
