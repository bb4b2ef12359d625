import type { Database } from '../store/database.ts';
import { forgetMark, markAt, storeMark } from '../store/research-marks.ts';
import type { Editions, ResearchMark } from '../store/research-marks.ts';
import type { Place } from './research-file.ts';
import { readMeta, writeMeta } from './meta.ts';

export function editionsOf(db: Database): Editions {
  return (readMeta(db, 'editions') as Editions | undefined) ?? {};
}

/** How many of the changes in `seen` are not in `held`. A count for each writer also tells two that went apart. */
export function changesLacking(held: Editions, seen: Editions): number {
  return Object.entries(seen).reduce(
    (sum, [writer, count]) => sum + Math.max(0, count - (held[writer] ?? 0)),
    0,
  );
}

export function joined(...all: Editions[]): Editions {
  const most: Editions = {};
  for (const [writer, count] of all.flatMap((editions) => Object.entries(editions)))
    most[writer] = Math.max(count, most[writer] ?? 0);
  return most;
}

const nameIn = (db: Database): string => (readMeta(db, 'name') as string | undefined) ?? '';

/** Another research that has been moved to the same place shares neither a writer nor the name. */
function isSame(db: Database, held: Editions, mark: ResearchMark): boolean {
  return Object.keys(held).some((writer) => writer in mark.editions) || nameIn(db) === mark.name;
}

/** The changes that this computer has seen here and that the database lacks, with when it last saw any. */
export function lostChanges({ machine, dir, db }: Place): { count: number; seen: number } | undefined {
  // The mark is read first: it is written last, so it is then never ahead of a database in good order.
  const mark = markAt(machine, dir);
  if (!mark) return undefined;
  const held = editionsOf(db);
  const count = changesLacking(held, mark.editions);
  return count > 0 && isSame(db, held, mark) ? { count, seen: mark.wall } : undefined;
}

/** Remembers how far the database has come. An older one leaves the mark as it is. */
export function noteEditions({ machine, dir, db }: Place): void {
  const before = markAt(machine, dir);
  const held = editionsOf(db);
  const isKnown = before && isSame(db, held, before);
  if (isKnown && (changesLacking(held, before.editions) > 0 || changesLacking(before.editions, held) === 0))
    return;
  const name = nameIn(db);
  machine.db.transaction(() => {
    if (before && !isKnown) forgetMark(machine, dir);
    storeMark(machine, dir, name, joined(held, markAt(machine, dir)?.editions ?? {}));
  });
}

/** Counts one change, within its transaction. */
export function countChange(place: Place): void {
  const { machine, dir, db } = place;
  if (!markAt(machine, dir)) storeMark(machine, dir, nameIn(db), {});
  const writer = markAt(machine, dir)?.writer ?? '';
  const held = editionsOf(db);
  writeMeta(db, 'editions', { ...held, [writer]: (held[writer] ?? 0) + 1 });
}
