import { statSync } from 'node:fs';
import { join } from 'node:path';
import { step, tell } from '../../policy/advice.ts';
import { errorOf } from '../../protocol/errors.ts';
import type { Failure } from '../../protocol/errors.ts';
import { localTime } from '../platform/local-time.ts';
import { conflictedCopies, onlyIn, recordsIn, recordsOf } from './database-copies.ts';
import { RESEARCH_FILE } from './research-file.ts';
import type { Place } from './research-file.ts';
import { editionsOf, lostChanges } from './editions.ts';
import { repairAdvice } from './research-folder.ts';

/** A reason to think that `research.db` is not the whole truth. `path` is relative to the research. */
export interface Doubt extends Failure {
  code: 'conflicted-copy' | 'older-database';
  path: string;
}

const changedAt = (file: string): string => localTime(statSync(file).mtimeMs);

function conflictedCopy({ dir, db }: Place, name: string): Doubt {
  const [ours, theirs] = [recordsOf(db), recordsIn(join(dir, name))];
  const keepOurs = step('doctor', { keep: RESEARCH_FILE, research: dir });
  const found = `${dir} has a second database, "${name}", as a syncing program leaves one.`;
  if (!theirs) {
    const hint = tell`Let the syncing finish. If it stays so, the human can set it aside: ${keepOurs}`;
    return { code: 'conflicted-copy', path: name, message: `${found} It does not open.`, hint };
  }
  const holds = (file: string, only: string): string =>
    `"${file}" was changed on ${changedAt(join(dir, file))} and ${only ? `alone has: ${only}` : 'has no record that the other lacks'}.`;
  const keepTheirs = step('doctor', { keep: name, research: dir });
  return {
    code: 'conflicted-copy',
    path: name,
    message: `${found} ${holds(name, onlyIn(theirs, ours))} ${holds(RESEARCH_FILE, onlyIn(ours, theirs))}`,
    hint: tell`The human chooses which to go on with; the other is set aside, not deleted. Either: ${keepOurs}; or: ${keepTheirs}`,
  };
}

function olderDatabase({ dir, db }: Place, { count, seen }: { count: number; seen: number }): Doubt {
  const file = join(dir, RESEARCH_FILE);
  const holds = recordsOf(db).map(({ kind, rows }) => `${kind}: ${rows.size}`);
  return {
    code: 'older-database',
    path: RESEARCH_FILE,
    message: `${file} is older than the one that this computer saw there on ${localTime(seen)}, and lacks ${count} of its changes. It has ${holds.join(', ')}.`,
    hint: tell`Let the syncing finish, or bring the newer file back from your syncing program's earlier versions. To go on with this one instead, the human runs: ${step('doctor', { keep: RESEARCH_FILE, research: dir })} ${repairAdvice(dir)}`,
  };
}

/** Conflicted copies beside a research's database, and changes that it has lost. Usually none. */
export function doubtsAbout(place: Place): Doubt[] {
  const copies = conflictedCopies(place.dir, () => editionsOf(place.db));
  const lost = lostChanges(place);
  return [
    ...copies.map((name) => conflictedCopy(place, name)),
    ...(lost ? [olderDatabase(place, lost)] : []),
  ];
}

/** Fails with the first doubt. Settling that one settles them all. */
export function requireUndoubted(place: Place): void {
  const [doubt] = doubtsAbout(place);
  if (doubt) throw errorOf(doubt);
}
