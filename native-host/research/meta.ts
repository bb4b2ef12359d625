import type { Database } from '../store/database.ts';

export function readMeta(db: Database, key: string): unknown {
  const row = db.get<{ value: string }>('SELECT value FROM meta WHERE key = ?', key);
  return row && JSON.parse(row.value);
}

export function writeMeta(db: Database, key: string, value: unknown): void {
  db.run('INSERT OR REPLACE INTO meta VALUES (?, ?)', key, JSON.stringify(value));
}
