import { LONGEST_LOGGED_URL } from '../../policy/logged-request.ts';
import { excerpt } from '../../policy/words.ts';
import type { RequestRecord } from '../../protocol/request-log.ts';
import { localDay } from '../platform/local-time.ts';
import type { Machine } from './machine.ts';

/** A group ends at midnight, so that a day's groups add up to its total. */
function groupIdOf({ db }: Machine, { site, wall, way, partOf }: RequestRecord): number {
  const name = [site, localDay(wall), partOf.key];
  const sql = 'SELECT id FROM request_groups WHERE site = ? AND day = ? AND key = ?';
  return (
    db.get<{ id: number }>(sql, ...name)?.id ??
    db.run(
      'INSERT INTO request_groups (site, day, key, wall, way, kind, url, images) VALUES (?, ?, ?, ?, ?, ?, ?, ?)',
      ...[...name, wall, way, partOf.kind, excerpt(partOf.url, LONGEST_LOGGED_URL), partOf.images],
    ).id
  );
}

function write(machine: Machine, record: RequestRecord): void {
  const { site, wall, key, method, url, status, cause, evidence, session } = record;
  const failure = status === null ? record.failure : null;
  const known = machine.db.get<{ id: number }>(
    'SELECT id FROM requests WHERE wall = ? AND key = ?',
    wall,
    key,
  );
  if (known) {
    const sql = 'UPDATE requests SET status = ?, failure = ?, evidence = ? WHERE id = ? AND status IS NULL';
    if ((status ?? failure) !== null) machine.db.run(sql, status, failure, evidence, known.id);
    return;
  }
  machine.db.run(
    `INSERT INTO requests (site, wall, key, part_of, method, url, status, failure, cause, evidence, session)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...[site, wall, key, groupIdOf(machine, record), method, excerpt(url, LONGEST_LOGGED_URL)],
    ...[status, failure, cause, evidence, session],
  );
}

/** Writes requests that have left. One that the log holds already only gains its answer. */
export function logRequests(machine: Machine, records: readonly RequestRecord[]): void {
  machine.db.transaction(() => {
    for (const record of records) write(machine, record);
  });
}
