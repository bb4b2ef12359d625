import type { Totals } from '../../protocol/site-methods.ts';
import type { ActivityEntry } from '../../protocol/views.ts';
import type { Machine } from './machine.ts';
import { rankOf, stretchSql } from './timeline.ts';
import type { Place, Placed, Stretch } from './timeline.ts';

type Row = Omit<ActivityEntry, 'time'> & Place;

function placed({ wall, rank, ...entry }: Row): Placed<ActivityEntry> {
  return { wall, rank, entry: { ...entry, time: new Date(wall).toISOString() } };
}

/** What the ledger has counted and what the agent was refused, the latest first. */
export function activityOf(machine: Machine, site: string | undefined, limit: number): ActivityEntry[] {
  const counted = machine.db.all<Row>(
    `SELECT wall, id AS rank, site, way, kind, url, 'ok' AS code, status, session FROM ledger
     WHERE state != 'reserved' ${site === undefined ? '' : 'AND site = ?'} ORDER BY at DESC LIMIT ?`,
    ...(site === undefined ? [limit] : [site, limit]),
  );
  return [...counted.map(placed), ...loggedRefusals(machine, site, { direction: 'back', from: null, limit })]
    .sort((one, other) => other.wall - one.wall)
    .slice(0, limit)
    .map(({ entry }) => entry);
}

/** The addresses that were fetched from a site, the latest first. */
export function fetchedFrom(machine: Machine, site: string): string[] {
  const sql = "SELECT url FROM ledger WHERE site = ? AND way = 'fetch' AND status < 300 ORDER BY at DESC";
  return machine.db.all<{ url: string }>(sql, site).map(({ url }) => url);
}

export function refusalsOf(machine: Machine, site: string, limit: number): ActivityEntry[] {
  return loggedRefusals(machine, site, { direction: 'back', from: null, limit }).map(({ entry }) => entry);
}

export function loggedRefusals(
  machine: Machine,
  site: string | undefined,
  stretch: Stretch,
): Placed<ActivityEntry>[] {
  const [rest, ...values] = stretchSql('refusals', 1, stretch);
  return machine.db
    .all<Row>(
      `SELECT wall, ${rankOf('id', 1)} AS rank, site, way, 'refused' AS kind, url, code, NULL AS status, session
       FROM refusals WHERE ${site === undefined ? '' : 'site = ? AND'} ${rest}`,
      ...(site === undefined ? values : [site, ...values]),
    )
    .map(placed);
}

/** Every site that the agent has turned to, the latest first. */
export function sitesWithActivity(machine: Machine): (Totals & { site: string })[] {
  return machine.db.all(
    `SELECT site, requests - unseen AS sent, unseen, refusals FROM site_totals
     WHERE site != '' AND requests + refusals > 0 ORDER BY wall DESC LIMIT 2000`,
  );
}

/** A site's totals from one moment until another. A group counts at its beginning. */
export function totalsBetween(machine: Machine, site: string, from: number, until: number): Totals {
  const within = 'site = ?1 AND wall >= ?2 AND wall < ?3';
  const totals = machine.db.get<Totals>(
    `SELECT coalesce(sum(requests - unseen), 0) AS sent, coalesce(sum(unseen), 0) AS unseen,
       (SELECT count(*) FROM refusals WHERE ${within}) AS refusals
     FROM request_groups WHERE ${within}`,
    site,
    from,
    until,
  );
  return totals ?? { sent: 0, unseen: 0, refusals: 0 };
}
