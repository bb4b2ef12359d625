import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { step, tell } from '../../policy/advice.ts';
import type { Advice } from '../../policy/advice.ts';
import { StromError } from '../../protocol/errors.ts';
import { conflictedCopies } from './database-copies.ts';
import { RESEARCH_FILE, upward } from './research-file.ts';

export function hasFiledScans(dir: string): boolean {
  try {
    return readdirSync(join(dir, 'media')).some((name) => /^B\d{4,}\b/.test(name));
  } catch {
    return false;
  }
}

/** Many folders are called `media`. A research's has a book's folder in it, or the inbox and `web` beside it. */
function hasOurMedia(dir: string): boolean {
  return hasFiledScans(dir) || ['media', 'inbox', 'web'].every((name) => existsSync(join(dir, name)));
}

export function repairAdvice(dir: string): Advice {
  return tell`The scans in ${join(dir, 'media')} are safe. To record them again from their sidecars: ${step('verify', { repair: true, research: dir })}`;
}

/** The next step for a `research.db` that is damaged. */
export function damagedAdvice(dir: string): Advice {
  return hasOurMedia(dir)
    ? tell`Put back a backup if you have one. ${repairAdvice(dir)}`
    : 'Put back a backup, or move it away to start afresh.';
}

/** The error for a folder in which only a copy of the database is left. */
export function onlyCopyLeft(dir: string): StromError | undefined {
  const isFolder = statSync(dir, { throwIfNoEntry: false })?.isDirectory();
  const [copy] = isFolder ? conflictedCopies(dir, () => ({})) : [];
  if (copy === undefined) return undefined;
  const hint = tell`Let the syncing finish. To go on with that copy, the human runs: ${step('doctor', { keep: copy, research: dir })}`;
  return new StromError(
    'conflicted-copy',
    `${dir} has no ${RESEARCH_FILE}, but a copy of it, "${copy}".`,
    hint,
  );
}

export function isInCloudOnly(dir: string): boolean {
  return existsSync(join(dir, `.${RESEARCH_FILE}.icloud`));
}

/** The error for a folder that is a research but for its database, if this is one. */
export function databaseGone(dir: string): StromError | undefined {
  if (!hasOurMedia(dir) || existsSync(join(dir, RESEARCH_FILE))) return undefined;
  const file = join(dir, RESEARCH_FILE);
  if (isInCloudOnly(dir)) {
    const hint = 'In the Finder, choose Download Now for the folder, and then Keep Downloaded.';
    return new StromError('no-research', `${file} is in iCloud only.`, hint);
  }
  const hint = tell`Put it back if you have it, from the bin or a backup. ${repairAdvice(dir)}`;
  return (
    onlyCopyLeft(dir) ??
    new StromError('no-research', `${file} is gone, but the research's folders are there.`, hint)
  );
}

/** The folder at or above this one that is a research but for its database. */
export function findRemains(from: string): string | undefined {
  return upward(from, (dir) => databaseGone(dir) !== undefined);
}
