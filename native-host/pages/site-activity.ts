import { entriesCovering } from '../../policy/archive-list.ts';
import type { ActiveSite, ActivityPage } from '../../protocol/site-methods.ts';
import type { ActivityEntry } from '../../protocol/views.ts';
import { archiveListOf } from '../store/archive-list.ts';
import type { Machine } from '../store/machine.ts';
import { recordOf } from '../store/tier-notes.ts';

const PAGE_ENTRIES = 200;
/** The browser ends a host that sends more than 1 MB at once. */
const PAGE_BYTES = 500_000;

/** Both logs as one. The rank orders entries of the same millisecond. */
const TIMELINE = `
  SELECT wall, id * 2 AS rank, site, way, kind, url, 'ok' AS code, status, session FROM ledger WHERE state != 'reserved'
  UNION ALL
  SELECT wall, id * 2 + 1, site, way, 'refused', url, code, NULL, session FROM refusals WHERE site != ''`;

/** Every site that the agent has turned to, the latest first. */
export function activeSites(machine: Machine): ActiveSite[] {
  const list = archiveListOf(machine);
  const rows = machine.db.all<Omit<ActiveSite, 'name'>>(
    `SELECT site, sum(kind != 'refused') AS requests, sum(kind = 'refused') AS refusals FROM (${TIMELINE})
     GROUP BY site ORDER BY max(wall) DESC LIMIT 2000`,
  );
  return rows.map((row) => ({
    ...row,
    name: entriesCovering(list, row.site)[0]?.name ?? recordOf(machine, row.site)?.name ?? null,
  }));
}

/** The next stretch of a site's timeline, going back. */
export function activityBefore(machine: Machine, site: string, before: ActivityPage['next']): ActivityPage {
  const rows = machine.db.all<Omit<ActivityEntry, 'time'> & { wall: number; rank: number }>(
    `SELECT * FROM (${TIMELINE}) WHERE site = ? AND (wall, rank) < (?, ?) ORDER BY wall DESC, rank DESC LIMIT ?`,
    site,
    before?.wall ?? Number.MAX_SAFE_INTEGER,
    before?.rank ?? 0,
    PAGE_ENTRIES + 1,
  );
  const page: ActivityPage = { entries: [], next: null };
  let bytes = 0;
  for (const { wall, rank, ...entry } of rows) {
    if (page.entries.length === PAGE_ENTRIES || bytes > PAGE_BYTES) return page;
    page.entries.push({ ...entry, time: new Date(wall).toISOString() });
    page.next = { wall, rank };
    bytes += Buffer.byteLength(JSON.stringify(entry));
  }
  return { ...page, next: null };
}
