import type { SiteProfile } from './site-profile.ts';
import type { Way } from './verdict.ts';

export const HOUR_MS = 60 * 60 * 1000;
export const DAY_MS = 24 * HOUR_MS;
export const LONGEST_WAIT_MS = 30_000;
export const DOWNLOADER_GAP_MS = 2000;
/** From this many requests to a site in one agent session, they come `CROWDED_GAP_MS` apart. */
export const CROWDED_AFTER = 12;
const CROWDED_GAP_MS = 6000;

interface SiteLimits {
  seconds?: number;
  perHour?: number;
  perSession?: number;
}

/** What the human has set, for the computer and for one site. */
export interface PaceSettings {
  humanSeconds: number;
  humanPerHour: number;
  perSession: number;
  site: SiteLimits;
  /** The limits of the domains that the site lies under. They hold where they are stricter. */
  above?: (SiteLimits & { site: string })[];
}

export interface Limits {
  gapMs: number;
  /** Of opens, and by the archive's own word of all requests that are counted. */
  perHour: number;
  archivesPerHour: number;
  perSession: number;
  /** The gap grew because this session has asked the site for much. */
  crowded: boolean;
}

/** What the ledger holds for a site. Times are on the ledger's clock. */
export interface Tally {
  now: number;
  /** The slots of the last hour and those reserved ahead, or at least the latest, newest first. */
  slots: readonly number[];
  /** Those of them that are not for a save's tiles. */
  opens: readonly number[];
  restUntil: number | undefined;
  sessionRequests: number;
  /** Whether the human was asked about going past the session's limit, and agreed. */
  beyondLimit: 'unasked' | 'asked' | 'approved';
}

export type Count =
  | { code: 'ok'; slot: number; overSessionLimit: boolean }
  | { code: 'resting' | 'hourly-limit' | 'busy'; retryAt: number };

/** The limit on a session's requests, and the domain that sets it if that is not the site itself. */
export function sessionLimitOf(settings: PaceSettings): { requests: number; domain?: string } {
  return (settings.above ?? []).reduce<ReturnType<typeof sessionLimitOf>>(
    (lowest, { perSession = Infinity, site }) =>
      perSession < lowest.requests ? { requests: perSession, domain: site } : lowest,
    { requests: settings.site.perSession ?? settings.perSession },
  );
}

export function limitsFor(
  profile: SiteProfile,
  request: { way: Way; byPermission: boolean; sessionRequests: number; isTile?: boolean },
  settings: PaceSettings,
): Limits {
  const { way, byPermission } = request;
  const { above = [] } = settings;
  const archives = { gapMs: 1000 * profile.pace.seconds, archivesPerHour: profile.pace.perHour };
  // The human's limits are on pages, and one page has many tiles.
  if (request.isTile) return { ...archives, perHour: Infinity, perSession: Infinity, crowded: false };
  const crowded = way !== 'download' && request.sessionRequests >= CROWDED_AFTER;
  return {
    ...archives,
    gapMs: Math.max(
      archives.gapMs,
      1000 * (settings.site.seconds ?? (byPermission ? settings.humanSeconds : 0)),
      ...above.map(({ seconds = 0 }) => 1000 * seconds),
      way === 'download' && !byPermission ? DOWNLOADER_GAP_MS : 0,
      crowded ? CROWDED_GAP_MS : 0,
    ),
    perHour: Math.min(
      profile.pace.perHour,
      settings.site.perHour ?? (byPermission ? settings.humanPerHour : Infinity),
      ...above.map(({ perHour = Infinity }) => perHour),
    ),
    perSession: way === 'download' ? Infinity : sessionLimitOf(settings).requests,
    crowded,
  };
}

/** The earliest moment that the gap allows, and the one from which the hour has room again. */
export function nextSlot({ now, slots, opens }: Tally, limits: Limits): { paced: number; hourEnds: number } {
  return {
    paced: Math.max(now, (slots[0] ?? -Infinity) + limits.gapMs),
    hourEnds:
      Math.max(opens[limits.perHour - 1] ?? -Infinity, slots[limits.archivesPerHour - 1] ?? -Infinity) +
      HOUR_MS,
  };
}

/** The next slot for a request, or why there is none. Only the downloader waits out any pace. */
export function count(tally: Tally, limits: Limits, way: Way): Count {
  const { now, restUntil } = tally;
  if (restUntil !== undefined && restUntil > now) return { code: 'resting', retryAt: restUntil };

  const { paced: slot, hourEnds } = nextSlot(tally, limits);
  if (hourEnds > slot) return { code: 'hourly-limit', retryAt: hourEnds };
  if (way !== 'download' && slot - now > LONGEST_WAIT_MS)
    return { code: 'busy', retryAt: slot - LONGEST_WAIT_MS };

  const overSessionLimit = tally.sessionRequests >= limits.perSession && tally.beyondLimit !== 'approved';
  return { code: 'ok', slot, overSessionLimit };
}
