import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { flushFolder } from '../platform/flush.ts';
import { copyFoldersOf } from '../platform/home.ts';
import { isRecord, jsonOf } from '../platform/json.ts';
import type { Database } from './database.ts';
import { COPIED_TABLES, MACHINE_MIGRATIONS } from './machine-schema.ts';
import type { Value } from './sqlite-binding.ts';

const COPIES_KEPT = 5;
const COPY_NAME = /^(\d+)-([0-9a-f]+)\.json$/;
const UNFINISHED = 'unfinished';

/** Which store it is, and how often its rules have changed. */
export interface Identity {
  id: string;
  edition: number;
}

/** A copy's name says which store must be there, so that a look at the folder notices a loss. */
export interface CopyFile extends Identity {
  folder: string;
  path: string;
}

export interface RulesCopy {
  /** The store's format, which the rows are in. */
  format: number;
  wall: number;
  tables: Record<string, Record<string, Value>[] | undefined>;
}

/** The latest first. */
export function listCopies(home: string): CopyFile[] {
  const copies: CopyFile[] = [];
  for (const folder of copyFoldersOf(home)) {
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      const [, edition, id] = COPY_NAME.exec(name) ?? [];
      if (id) copies.push({ id, edition: Number(edition), folder, path: join(folder, name) });
    }
  }
  return copies.sort((one, other) => other.edition - one.edition);
}

/** zlib is loaded only here, since the hook seldom needs it. */
const checksumOf = (copy: unknown): number =>
  process.getBuiltinModule('node:zlib').crc32(JSON.stringify(copy));

/** Undefined for one that is damaged. */
export function readCopy({ path }: CopyFile): RulesCopy | undefined {
  try {
    const stored = jsonOf(readFileSync(path, 'utf8'));
    return isRecord(stored) && stored.checksum === checksumOf(stored.copy)
      ? (stored.copy as RulesCopy)
      : undefined;
  } catch {
    return undefined;
  }
}

function textOf(db: Database, wall: number): string {
  const tables = Object.fromEntries(
    COPIED_TABLES.map((table) => [table, db.all<Record<string, Value>>(`SELECT * FROM ${table}`)]),
  );
  const copy: RulesCopy = { format: MACHINE_MIGRATIONS.length, wall, tables };
  return JSON.stringify({ checksum: checksumOf(copy), copy });
}

function writeInto(folder: string, { id, edition }: Identity, text: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, UNFINISHED), text, { mode: 0o600, flush: true });
  renameSync(join(folder, UNFINISHED), join(folder, `${edition}-${id}.json`));
  flushFolder(folder);
}

/** Call it with the write lock held, which keeps other processes out of the folders too. */
export function writeCopies(home: string, db: Database, identity: Identity, wall: number): void {
  const [inside, beside] = copyFoldersOf(home);
  const text = textOf(db, wall);
  writeInto(inside, identity, text);
  try {
    // A store that has never held a rule leaves nothing outside its folder.
    if (identity.edition > 0) writeInto(beside, identity, text);
  } catch {
    // The user may have a right to the data folder alone. `doctor` tells them.
  }
  const copies = listCopies(home);
  for (const folder of [inside, beside])
    for (const { path } of copies.filter((copy) => copy.folder === folder).slice(COPIES_KEPT))
      rmSync(path, { force: true });
}

/** The copy to go by when the store is lost. `isLatest` is false where a later one is damaged. */
export function bestCopy(home: string): { file: CopyFile; copy: RulesCopy; isLatest: boolean } | undefined {
  const files = listCopies(home);
  const sound = files.flatMap((file) => {
    const copy = readCopy(file);
    return copy ? [{ file, copy }] : [];
  });
  // Editions count only within one store. Between two, as after a folder was brought from elsewhere, the date does.
  const [best] = sound
    .filter((each) => sound.find(({ file }) => file.id === each.file.id) === each)
    .sort((one, other) => other.copy.wall - one.copy.wall);
  return (
    best && { ...best, isLatest: files.find(({ id }) => id === best.file.id)?.edition === best.file.edition }
  );
}
