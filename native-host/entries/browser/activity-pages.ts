import { entriesCovering } from '../../../policy/archive-list.ts';
import type { ActiveSite, ActivityPage } from '../../../protocol/site-methods.ts';
import { entryOf, sitesWithActivity, timelineOf } from '../../store/activity.ts';
import { archiveListOf } from '../../store/archive-list.ts';
import type { Machine } from '../../store/machine.ts';
import { recordOf } from '../../store/research-records.ts';

const PAGE_ENTRIES = 200;
/** The browser ends a host that sends more than 1 MB at once. */
const PAGE_BYTES = 500_000;

export function activeSites(machine: Machine): ActiveSite[] {
  const list = archiveListOf(machine);
  return sitesWithActivity(machine).map((row) => ({
    ...row,
    name: entriesCovering(list, row.site)[0]?.name ?? recordOf(machine, row.site)?.name ?? null,
  }));
}

/** The next stretch of a site's timeline, going back. */
export function activityBefore(machine: Machine, site: string, before: ActivityPage['next']): ActivityPage {
  const page: ActivityPage = { entries: [], next: null };
  let bytes = 0;
  for (const row of timelineOf(machine, site, before, PAGE_ENTRIES + 1)) {
    if (page.entries.length === PAGE_ENTRIES || bytes > PAGE_BYTES) return page;
    const entry = entryOf(row);
    page.entries.push(entry);
    page.next = { wall: row.wall, rank: row.rank };
    bytes += Buffer.byteLength(JSON.stringify(entry));
  }
  return { ...page, next: null };
}
