import type { LoggedGroup, LoggedRequest, RequestRecord } from '../../protocol/request-log.ts';
import type { Machine } from './machine.ts';
import { rankOf, stretchSql } from './timeline.ts';
import type { Place, Placed, Stretch } from './timeline.ts';

type Row = Omit<RequestRecord, 'partOf'> &
  Place & { groupId: number; groupKey: string; kind: string; groupUrl: string; images: string | null };

/** One site's requests, one group's, or all. */
type Scope = { site: string } | { group: number } | undefined;

function rowsOf({ db }: Machine, scope: Scope, stretch: Stretch): Row[] {
  const [rest, ...values] = stretchSql('requests', 0, stretch);
  const [column, value] = !scope ? [] : 'site' in scope ? ['site', scope.site] : ['part_of', scope.group];
  return db.all(
    `SELECT requests.wall, ${rankOf('requests.id', 0)} AS rank, requests.key, requests.site, method, requests.url,
       status, failure, cause, evidence, session,
       way, part_of AS groupId, request_groups.key AS groupKey, kind, request_groups.url AS groupUrl, images
     FROM requests CROSS JOIN request_groups ON request_groups.id = part_of
     WHERE ${column === undefined ? '' : `requests.${column} = ? AND`} ${rest}`,
    ...(value === undefined ? values : [value, ...values]),
  );
}

function factsOf(row: Row): Omit<LoggedRequest, 'time' | 'partOf'> {
  const { site, method, url, status, failure, cause, way, evidence, session } = row;
  return { site, method, url, status, failure, cause, way, evidence, session };
}

const groupOf = ({ kind, groupUrl, images }: Row): Omit<LoggedRequest['partOf'], 'id'> => ({
  kind,
  url: groupUrl,
  images,
});

export function loggedRequests(machine: Machine, scope: Scope, stretch: Stretch): Placed<LoggedRequest>[] {
  return rowsOf(machine, scope, stretch).map((row) => ({
    wall: row.wall,
    rank: row.rank,
    entry: {
      time: new Date(row.wall).toISOString(),
      ...factsOf(row),
      partOf: { id: row.groupId, ...groupOf(row) },
    },
  }));
}

/** The whole log as it was written, the earliest first, a part at a time. */
export function* allRecords(machine: Machine, limit: number): Generator<RequestRecord[]> {
  for (let from: Place | null = null; ;) {
    const rows = rowsOf(machine, undefined, { direction: 'forth', from, limit });
    const last = rows.at(-1);
    if (!last) return;
    from = last;
    yield rows.map((row) => ({
      wall: row.wall,
      key: row.key,
      ...factsOf(row),
      partOf: { key: row.groupKey, ...groupOf(row) },
    }));
  }
}

export function loggedGroups({ db }: Machine, site: string, stretch: Stretch): Placed<LoggedGroup>[] {
  const [rest, ...values] = stretchSql('request_groups', 0, stretch);
  return db
    .all<Omit<LoggedGroup, 'time'> & Place>(
      `SELECT wall, ${rankOf('id', 0)} AS rank, id, way, kind, url, images, requests, unseen, troubles
       FROM request_groups WHERE site = ? AND ${rest}`,
      site,
      ...values,
    )
    .map(({ wall, rank, ...group }) => ({
      wall,
      rank,
      entry: { ...group, time: new Date(wall).toISOString() },
    }));
}
