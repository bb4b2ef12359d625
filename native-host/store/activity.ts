import type { ActivityEntry } from '../../protocol/views.ts';
import type { Machine } from './machine.ts';

/** What the agent asked for and what it was refused, the latest first. */
export function activityOf(machine: Machine, site: string | undefined, limit: number): ActivityEntry[] {
  const where = site === undefined ? '' : 'AND site = ?';
  const values = site === undefined ? [limit] : [site, limit];
  const requests = machine.db.all<ActivityEntry & { wall: number }>(
    `SELECT wall, site, way, kind, url, 'ok' AS code, status, session FROM ledger
     WHERE state != 'reserved' ${where} ORDER BY at DESC LIMIT ?`,
    ...values,
  );
  return [...requests, ...refusalRows(machine, site, limit)]
    .sort((one, other) => other.wall - one.wall)
    .slice(0, limit)
    .map(withTime);
}

export function refusalsOf(machine: Machine, site: string, limit: number): ActivityEntry[] {
  return refusalRows(machine, site, limit).map(withTime);
}

function refusalRows(
  machine: Machine,
  site: string | undefined,
  limit: number,
): (ActivityEntry & { wall: number })[] {
  return machine.db.all(
    `SELECT wall, site, way, 'refused' AS kind, url, code, NULL AS status, session FROM refusals
     ${site === undefined ? '' : 'WHERE site = ?'} ORDER BY id DESC LIMIT ?`,
    ...(site === undefined ? [limit] : [site, limit]),
  );
}

function withTime({ wall, ...entry }: ActivityEntry & { wall: number }): ActivityEntry {
  return { ...entry, time: new Date(wall).toISOString() };
}

export function sitesWithActivity(machine: Machine): string[] {
  const sql = "SELECT site FROM ledger UNION SELECT site FROM refusals WHERE site != '' ORDER BY site";
  return machine.db.all<{ site: string }>(sql).map((row) => row.site);
}
