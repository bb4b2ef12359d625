import { existsSync, mkdirSync, realpathSync, statfsSync } from 'node:fs';
import { utimes, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pMap from 'p-map';
import { StromError, systemCode } from '../../../protocol/errors.ts';
import { flushFolder } from '../../platform/flush.ts';
import { checkFolder } from '../../platform/given-folder.ts';
import { isWithin } from '../../platform/within.ts';
import { forgetMark } from '../../store/research-marks.ts';
import type { Caller } from '../caller.ts';
import { Research, RESEARCH_FILE } from '../research.ts';
import { readiedEarlier, readyDatabase } from './arriving-database.ts';
import { checkLog, restoreLog } from './carried-log.ts';
import { sha256OfFile } from './checksums.ts';
import { fillFolder, finishMoving, halfMoved, isEmpty, notEmpty, realPlace } from './destination.ts';
import type { PackedFile } from './format.ts';
import { mergeRules } from './merge-rules.ts';
import type { Withheld } from './withheld.ts';
import { BackupReader } from './zip-reader.ts';

/** Each file waits for the disk, and several can wait together. */
const FILES_AT_ONCE = 8;

export interface Restored {
  dir: string;
  name: string;
  files: number;
  /** Those that this computer's log did not have. */
  requests: number;
  withheld: Withheld[];
  /** What was added to the ZIP after the backup was made. It stays in there. */
  ignored: string[];
}

/** Windows has no such letters in a name, and would hide a file with a colon inside another. */
function placeOf(dir: string, path: string): string {
  return join(dir, process.platform === 'win32' ? path.replace(/[<>:"|?*]/g, '_') : path);
}

function requireRoom(dir: string, files: PackedFile[]): void {
  const needed = files.reduce((sum, { bytes }) => sum + bytes, 0);
  const { bavail, bsize, blocks } = statfsSync(dir);
  // Some network disks tell no size at all.
  if (blocks === 0 || bavail * bsize >= needed) return;
  const mb = (bytes: number): number => Math.ceil(bytes / 1e6);
  throw new StromError(
    'disk-full',
    `The research takes ${mb(needed)} MB, and the disk has ${mb(bavail * bsize)} MB free. Nothing was restored.`,
    'Free some space, or name a folder on another disk.',
  );
}

async function unpackFile(backup: BackupReader, file: PackedFile, into: string): Promise<void> {
  const path = placeOf(into, file.path);
  await writeFile(path, backup.read(file), { flag: 'wx', flush: true }).catch((error: unknown) => {
    if (systemCode(error) !== 'EEXIST') throw error;
    throw new StromError(
      'file-exists',
      `This disk cannot tell ${file.path} from another name in the backup. Nothing was restored.`,
      'Rename one of the two in the research, and make a new backup.',
    );
  });
  await utimes(path, new Date(), new Date(file.modified));
}

async function unpack({ progress, signal }: Caller, backup: BackupReader, into: string): Promise<void> {
  const { files, folders } = backup.contents;
  requireRoom(dirname(into), files);
  const made = new Set([
    ...folders.map((path) => placeOf(into, path)),
    ...files.map(({ path }) => dirname(placeOf(into, path))),
  ]);
  for (const folder of made) mkdirSync(folder, { recursive: true });
  // The draft is removed after a failure, so no write may still be under way by then.
  const failures: unknown[] = [];
  const unpackOne = async (file: PackedFile, index: number): Promise<void> => {
    if (failures.length > 0 || signal?.aborted) return;
    if (index % 50 === 0) progress(`Unpacked ${index} of ${files.length} files`);
    await unpackFile(backup, file, into).catch((error: unknown) => failures.push(error));
  };
  await pMap(files, unpackOne, { concurrency: FILES_AT_ONCE });
  if (failures.length > 0) throw failures[0];
  signal?.throwIfAborted();
  for (const folder of made) flushFolder(folder);
}

/** A restore that was killed in its last moment has left the whole research, and is then simply finished. */
async function restoredEarlier(backup: BackupReader, dir: string): Promise<Withheld[]> {
  const database = join(dir, RESEARCH_FILE);
  const withheld = existsSync(database) ? readiedEarlier(backup, database) : undefined;
  if (!withheld) throw notEmpty(dir);
  for (const { path, sha256 } of backup.contents.files)
    if (path !== RESEARCH_FILE && (await sha256OfFile(placeOf(dir, path))) !== sha256) throw notEmpty(dir);
  return withheld;
}

/** Makes `wanted` the research of a backup, and takes over the backup's rules as far as they loosen nothing. */
export async function restoreBackup(caller: Caller, file: string, wanted: string): Promise<Restored> {
  const { machine } = caller;
  checkFolder(wanted);
  const dir = realPlace(wanted);
  if (isWithin(realpathSync.native(machine.home), dir))
    throw new StromError(
      'file-access',
      `${dir} is in strom's own folder.`,
      'Name another folder with --dir.',
    );
  const backup = await BackupReader.open(file);
  try {
    const { name, created, files } = backup.contents;
    const rules = await backup.rules();
    await checkLog(backup);
    if (!isEmpty(dir) && halfMoved(dir).length === 0) await restoredEarlier(backup, dir);
    await caller.confirm([{ topic: 'restoreBackup', subject: name, value: dir }]);
    finishMoving(dir);

    const withRules = async (ofResearch: Withheld[]): Promise<Pick<Restored, 'requests' | 'withheld'>> => {
      const { requests, withheld } = mergeRules({ machine, env: caller.env }, rules, created);
      await restoreLog(machine, backup, rules);
      return { requests, withheld: [...withheld, ...ofResearch] };
    };
    // The rules come before the research, so that no agent ever works in it without them.
    const taken = isEmpty(dir)
      ? await fillFolder(dir, async (into) => {
          await unpack(caller, backup, into);
          const ofResearch = readyDatabase(backup, join(into, RESEARCH_FILE), dir);
          forgetMark(machine, dir);
          return withRules(ofResearch);
        })
      : await withRules(await restoredEarlier(backup, dir));
    Research.open(machine, dir).db.close();
    return { dir, name, files: files.length, ...taken, ignored: backup.strangers() };
  } finally {
    backup.close();
  }
}
