import { entriesCovering } from '../../../policy/archive-list.ts';
import type { LoggedGroup } from '../../../protocol/request-log.ts';
import type {
  ActiveSite,
  ActivityDay,
  ActivityPage,
  ExportPage,
  RequestsPage,
} from '../../../protocol/site-methods.ts';
import type { ActivityEntry } from '../../../protocol/views.ts';
import { boundsOfDay, localDay } from '../../platform/local-time.ts';
import { loggedRefusals, sitesWithActivity, totalsBetween } from '../../store/activity.ts';
import { archiveListOf } from '../../store/archive-list.ts';
import { loggedGroups, loggedRequests } from '../../store/logged-requests.ts';
import type { Machine } from '../../store/machine.ts';
import { recordOf } from '../../store/research-records.ts';
import { merged } from '../../store/timeline.ts';
import type { Place, Placed, Stretch } from '../../store/timeline.ts';

const SHOWN_ENTRIES = 200;
const EXPORTED_ENTRIES = 1000;
/** The browser ends a host that sends more than 1 MB at once. */
const PAGE_BYTES = 500_000;

export function activeSites(machine: Machine): ActiveSite[] {
  const list = archiveListOf(machine);
  return sitesWithActivity(machine).map((row) => ({
    ...row,
    name: entriesCovering(list, row.site)[0]?.name ?? recordOf(machine, row.site)?.name ?? null,
  }));
}

/** As much of a stretch as fits one message, and where the next one begins. */
function pageOf<Entry>(
  stretch: Stretch,
  read: (stretch: Stretch) => Placed<Entry>[],
): { entries: Entry[]; next: Place | null } {
  const oneMore = { ...stretch, limit: stretch.limit + 1 };
  const entries: Entry[] = [];
  let next: Place | null = null;
  let bytes = 0;
  for (const { wall, rank, entry } of merged(read(oneMore), oneMore)) {
    if (entries.length === stretch.limit || bytes > PAGE_BYTES) return { entries, next };
    entries.push(entry);
    next = { wall, rank };
    bytes += Buffer.byteLength(JSON.stringify(entry));
  }
  return { entries, next: null };
}

/** The next stretch of a site's pages, saves and refusals, going back. */
export function activityBefore(machine: Machine, site: string, from: Place | null): ActivityPage {
  const { entries, next } = pageOf<LoggedGroup | ActivityEntry>(
    { direction: 'back', from, limit: SHOWN_ENTRIES },
    (stretch) => [...loggedGroups(machine, site, stretch), ...loggedRefusals(machine, site, stretch)],
  );
  const days = new Map<string, ActivityDay>();
  for (const entry of entries) {
    const wall = Date.parse(entry.time);
    const day = localDay(wall);
    const ofDay = days.get(day) ?? {
      day,
      totals: totalsBetween(machine, site, ...boundsOfDay(wall)),
      groups: [],
      refusals: [],
    };
    days.set(day, ofDay);
    if ('code' in entry) ofDay.refusals.push(entry);
    else ofDay.groups.push(entry);
  }
  return { days: [...days.values()], next };
}

export function requestsAfter(machine: Machine, group: number, from: Place | null): RequestsPage {
  return pageOf({ direction: 'forth', from, limit: SHOWN_ENTRIES }, (stretch) =>
    loggedRequests(machine, { group }, stretch),
  );
}

export function exportAfter(machine: Machine, site: string, from: Place | null): ExportPage {
  return pageOf<ExportPage['entries'][number]>(
    { direction: 'forth', from, limit: EXPORTED_ENTRIES },
    (stretch) => [...loggedRequests(machine, { site }, stretch), ...loggedRefusals(machine, site, stretch)],
  );
}
