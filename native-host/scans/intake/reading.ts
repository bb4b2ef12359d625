import { constants, lstatSync, unlinkSync } from 'node:fs';
import type { Stats } from 'node:fs';
import { open } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { systemCode } from '../../../protocol/errors.ts';
import { mapToEnd } from './map-to-end.ts';
import { Refusal, unreadable } from './refusal.ts';
import type { PagePicker, Stage, StagedPages } from './staging.ts';
import { checkLength } from './verify.ts';

/** Larger files are read one at a time, to bound the memory in use. */
const SMALL_FILE_BYTES = 24 * 1024 * 1024;
export const READ_AT_ONCE = Math.min(4, availableParallelism() + 1);

/** A file of the human's, as it was when it was found. */
export interface FoundFile {
  path: string;
  name: string;
  /** Where to read, if `path` is a link that is to be followed. */
  target?: string;
  stats: Stats;
  pick?: PagePicker;
}

export type OnProgress = (done: number, total: number) => void;

/** Changes whenever the file is written to, replaced or renamed. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return [ino, size, mtimeMs, ctimeMs].join(':');
}

/** The file's bytes, unless it has changed or gone since it was found. Throws a `Refusal`. */
export async function readUnchanged({ path, target = path, stats }: FoundFile): Promise<Buffer> {
  if (stats.isSymbolicLink()) throw new Refusal('link');
  if (!stats.isFile()) throw new Refusal('not-a-file');
  checkLength(stats.size);
  let handle;
  try {
    handle = await open(target, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const bytes = Buffer.allocUnsafeSlow(stats.size);
    let length = 0;
    for (let read = -1; read !== 0 && length < bytes.length; length += read) {
      read = (await handle.read(bytes, length, bytes.length - length, length)).bytesRead;
    }
    if (length === stats.size && stampOf(await handle.stat()) === stampOf(stats)) return bytes;
  } catch (error) {
    if (systemCode(error) !== 'ENOENT') throw unreadable(error);
  } finally {
    await handle?.close();
  }
  throw new Refusal('changing');
}

export interface Reading<File> {
  sound: (File & StagedPages)[];
  unsound: (File & { refusal: Refusal })[];
}

/** Reads, verifies and stages files, and keeps their order. */
export async function readFiles<File extends FoundFile>(
  stage: Stage,
  files: readonly File[],
  onProgress?: OnProgress,
): Promise<Reading<File>> {
  const outcomes = new Map<File, StagedPages | Refusal>();
  const read = async (file: File): Promise<void> => {
    try {
      outcomes.set(file, await stage.pages(await readUnchanged(file)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      outcomes.set(file, error);
    }
    onProgress?.(outcomes.size, files.length);
  };
  const isSmall = (file: File): boolean => file.stats.size <= SMALL_FILE_BYTES;
  await mapToEnd(files.filter(isSmall), read, READ_AT_ONCE);
  for (const file of files) if (!isSmall(file)) await read(file);

  const reading: Reading<File> = { sound: [], unsound: [] };
  for (const file of files) {
    const outcome = outcomes.get(file);
    if (outcome instanceof Refusal) reading.unsound.push({ ...file, refusal: outcome });
    else if (outcome) reading.sound.push({ ...file, ...outcome });
  }
  return reading;
}

/** Removes a file whose bytes are filed, unless something else has been saved under its name since. */
export function removeFiled({ path, stats }: FoundFile): void {
  try {
    if (stampOf(lstatSync(path)) === stampOf(stats)) unlinkSync(path);
  } catch {
    // Another intake was quicker, or a viewer holds it open. The next intake knows it for a leftover.
  }
}

/** Removes those of the files that were read which have been `filed`, as their paths say. */
export function removeAllFiled({ sound }: Reading<FoundFile>, filed: ReadonlySet<string>): void {
  for (const file of sound) if (filed.has(file.path)) removeFiled(file);
}
