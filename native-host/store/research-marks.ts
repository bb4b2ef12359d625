import type { Machine } from './machine.ts';

/** How many changes each writer has made to a research. A writer is one folder on one computer. */
export type Editions = Record<string, number>;

/** What this computer last saw of the research in a folder. */
export interface ResearchMark {
  name: string;
  writer: string;
  editions: Editions;
  wall: number;
}

export function markAt(machine: Machine, dir: string): ResearchMark | undefined {
  const sql = 'SELECT name, writer, editions, wall FROM research_marks WHERE dir = ?';
  const row = machine.db.get<Omit<ResearchMark, 'editions'> & { editions: string }>(sql, dir);
  return row && { ...row, editions: JSON.parse(row.editions) as Editions };
}

/** A folder that has no mark yet becomes a new writer. */
export function storeMark(machine: Machine, dir: string, name: string, editions: Editions): void {
  machine.db.run(
    `INSERT INTO research_marks VALUES (?, ?, lower(hex(randomblob(6))), ?, ?)
     ON CONFLICT DO UPDATE SET name = excluded.name, editions = excluded.editions, wall = excluded.wall`,
    ...[dir, name, JSON.stringify(editions), machine.wall()],
  );
}

export function forgetMark(machine: Machine, dir: string): void {
  machine.db.run('DELETE FROM research_marks WHERE dir = ?', dir);
}
