import { lstatSync, readdirSync } from 'node:fs';
import type { Stats } from 'node:fs';
import { join } from 'node:path';
import { compareNames, isIgnored, nameWhenDownloaded } from '../../../policy/scan-name.ts';
import { systemCode } from '../../../protocol/errors.ts';
import type { FoundFile } from './reading.ts';

/** A file is taken only once it has not changed for this long. */
export const SETTLE_MS = 3000;

function namesIn(dir: string): string[] {
  try {
    // Through a link in the folder's place, intake would empty some other folder.
    return lstatSync(dir).isDirectory() ? readdirSync(dir) : [];
  } catch (error) {
    if (systemCode(error) === 'ENOENT') return [];
    throw error;
  }
}

/** What the human has put in a folder, in natural order. A folder that has gone is empty. */
export function filesIn(dir: string, wanted: (name: string) => boolean = () => true): FoundFile[] {
  const names = namesIn(dir).filter(wanted);
  const underWay = new Set(names.map(nameWhenDownloaded));
  return names
    .filter((name) => !isIgnored(name))
    .sort(compareNames)
    .flatMap((name) => {
      const path = join(dir, name);
      const stats = lstatSync(path, { throwIfNoEntry: false });
      return stats && !(stats.size === 0 && underWay.has(name)) ? [{ path, name, stats }] : [];
    });
}

/**
 * How long until a file has settled. Copying may keep an old modification time, so the time of the
 * last change counts too. A time that lies well ahead, as from a camera's clock, says nothing.
 */
export function settlesIn({ ctimeMs, mtimeMs }: Stats, now: number): number {
  const changed = Math.max(...[ctimeMs, mtimeMs].filter((time) => time <= now + SETTLE_MS));
  return Math.max(0, changed + SETTLE_MS - now);
}
