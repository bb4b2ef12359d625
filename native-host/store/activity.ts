import type { ActivityEntry } from '../../protocol/views.ts';
import type { Machine } from './machine.ts';

/** A place in the timeline. The rank orders entries of the same millisecond. */
export interface TimelinePosition {
  wall: number;
  rank: number;
}
export type ActivityRow = Omit<ActivityEntry, 'time'> & TimelinePosition;

const REQUESTS = `SELECT wall, id * 2 AS rank, site, way, kind, url, 'ok' AS code, status, session
  FROM ledger WHERE state != 'reserved'`;
const REFUSALS = `SELECT wall, id * 2 + 1 AS rank, site, way, 'refused' AS kind, url, code, NULL AS status, session
  FROM refusals`;
const TIMELINE = `${REQUESTS} UNION ALL ${REFUSALS} WHERE site != ''`;

export function entryOf({ wall, site, way, kind, url, code, status, session }: ActivityRow): ActivityEntry {
  return { site, way, kind, url, code, status, session, time: new Date(wall).toISOString() };
}

/** What the agent asked for and what it was refused, the latest first. Each log is read by its own index. */
export function activityOf(machine: Machine, site: string | undefined, limit: number): ActivityEntry[] {
  const requests = machine.db.all<ActivityRow>(
    `${REQUESTS} ${site === undefined ? '' : 'AND site = ?'} ORDER BY at DESC LIMIT ?`,
    ...(site === undefined ? [limit] : [site, limit]),
  );
  return [...requests, ...refusalRows(machine, site, limit)]
    .sort((one, other) => other.wall - one.wall)
    .slice(0, limit)
    .map(entryOf);
}

/** The addresses that were fetched from a site, the latest first. */
export function fetchedFrom(machine: Machine, site: string): string[] {
  const sql = "SELECT url FROM ledger WHERE site = ? AND way = 'fetch' AND status < 300 ORDER BY at DESC";
  return machine.db.all<{ url: string }>(sql, site).map(({ url }) => url);
}

export function refusalsOf(machine: Machine, site: string, limit: number): ActivityEntry[] {
  return refusalRows(machine, site, limit).map(entryOf);
}

function refusalRows(machine: Machine, site: string | undefined, limit: number): ActivityRow[] {
  return machine.db.all(
    `${REFUSALS} ${site === undefined ? '' : 'WHERE site = ?'} ORDER BY wall DESC, id DESC LIMIT ?`,
    ...(site === undefined ? [limit] : [site, limit]),
  );
}

/** A site's timeline, going back from a moment or from its end. */
export function timelineOf(
  machine: Machine,
  site: string,
  before: TimelinePosition | null,
  limit: number,
): ActivityRow[] {
  return machine.db.all(
    `SELECT * FROM (${TIMELINE}) WHERE site = ? AND (wall, rank) < (?, ?) ORDER BY wall DESC, rank DESC LIMIT ?`,
    site,
    before?.wall ?? Number.MAX_SAFE_INTEGER,
    before?.rank ?? 0,
    limit,
  );
}

/** Every site that the agent has turned to, the latest first. */
export function sitesWithActivity(machine: Machine): { site: string; requests: number; refusals: number }[] {
  return machine.db.all(
    `SELECT site, sum(kind != 'refused') AS requests, sum(kind = 'refused') AS refusals FROM (${TIMELINE})
     GROUP BY site ORDER BY max(wall) DESC LIMIT 2000`,
  );
}
