import shipped from '../../assets/archives.json';
import type { ArchiveEntry } from '../../policy/archive-entry.ts';
import { indexArchives } from '../../policy/archive-list.ts';
import type { ArchiveList, ListedArchive } from '../../policy/archive-list.ts';
import type { Machine } from './machine.ts';

/** A test holds the file to its schema, so that no command pays for checking it. */
export const SHIPPED_LIST = indexArchives(shipped.entries as ArchiveEntry[]);

/** The shipped list and the user's additions. */
export function archiveListOf(machine: Machine): ArchiveList {
  const own = (where: string, ...values: string[]): ListedArchive[] =>
    machine.db
      .all<{ entry: string }>(`SELECT entry FROM own_archives WHERE ${where}`, ...values)
      .map((row) => ({ ...(JSON.parse(row.entry) as ArchiveEntry), own: true }));
  const found = new Map<string, ListedArchive[]>();
  const ownAs = (role: string, scope: string): ListedArchive[] => {
    const entries = found.get(`${role} ${scope}`) ?? own('scope = ? AND role = ?', scope, role);
    found.set(`${role} ${scope}`, entries);
    return entries;
  };
  return {
    at: (scope) => [...SHIPPED_LIST.at(scope), ...ownAs('site', scope)],
    servedBy: (scope) => [...SHIPPED_LIST.servedBy(scope), ...ownAs('images', scope)],
    all: () => [...SHIPPED_LIST.all(), ...own("role = 'site'")],
  };
}

export function ownArchiveAt(machine: Machine, host: string): ArchiveEntry | undefined {
  const sql = "SELECT entry FROM own_archives WHERE scope = ? AND role = 'site'";
  const row = machine.db.get<{ entry: string }>(sql, host);
  return row && (JSON.parse(row.entry) as ArchiveEntry);
}

export function removeOwnArchive(machine: Machine, host: string): void {
  machine.db.run('DELETE FROM own_archives WHERE host = ?', host);
}

export function storeOwnArchive(machine: Machine, entry: ArchiveEntry): void {
  machine.db.transaction(() => {
    removeOwnArchive(machine, entry.host);
    const insert = 'INSERT OR REPLACE INTO own_archives VALUES (?, ?, ?, ?)';
    const text = JSON.stringify(entry);
    machine.db.run(insert, entry.host, 'site', entry.host, text);
    for (const server of entry.imagesFrom ?? []) machine.db.run(insert, server, 'images', entry.host, text);
  });
}
