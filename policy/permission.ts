import type { Detail } from './detail.ts';
import { closesWholeSite } from './forbidden-path.ts';
import type { SiteProfile } from './site-profile.ts';
import { isStricter } from './tier.ts';

export const PERMISSION_WAYS = ['slow', 'browser', 'manual'] as const;
export type PermissionWay = (typeof PERMISSION_WAYS)[number];

export interface Permission {
  way: PermissionWay;
  /** The highest detail at which a tiled scan may be saved. */
  detail: Detail;
}

/** Manual, forbidden, or closed from its root: no permission opens such a site. */
export function nothingOpens(profile: SiteProfile): boolean {
  return isStricter(profile.tier, 'restricted') || profile.forbiddenPaths.some(closesWholeSite);
}

/** The permissions that the human may give this site. */
export function waysOnOffer(profile: SiteProfile): PermissionWay[] {
  if (nothingOpens(profile)) return [];
  return profile.browserOnly ? ['browser', 'manual'] : [...PERMISSION_WAYS];
}

/** Whether scans of this site come only by the human's permission. */
export function needsPermission(profile: Pick<SiteProfile, 'tier' | 'browserOnly'>): boolean {
  return profile.tier !== 'allowed' || profile.browserOnly;
}

/** Whether the agent's browser may open no page of the site at all. */
export function closedToBrowser(profile: SiteProfile, permission: Permission | undefined): boolean {
  if (nothingOpens(profile) || permission?.way === 'manual') return true;
  return profile.browserOnly && permission?.way !== 'browser';
}

/** Whether the agent's browser may show and save the site's images. */
export function imagesOpenToBrowser(profile: SiteProfile, permission: Permission | undefined): boolean {
  if (closedToBrowser(profile, permission)) return false;
  return !needsPermission(profile) || permission?.way === 'browser';
}
