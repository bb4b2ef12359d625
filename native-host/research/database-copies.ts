import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { excerpt } from '../../policy/words.ts';
import { Database } from '../store/database.ts';
import type { Editions } from '../store/research-marks.ts';
import { changesLacking, editionsOf } from './editions.ts';

const ANY_COPY = /^research(?:.+\.db|\.db[ ._(].+)$/i;
/** Dropbox, Nextcloud, Syncthing and others say so, though not always in English. */
const SAYS_CONFLICT = /[ck]onfli[ck]?t|_conf\(/i;
/** Google Drive's "(1)", iCloud's " 2", OneDrive's name of the computer, and a bracket in any language. */
const NAMED_BY_SYNCING = /^research(?: ?[([].+[)\]]| \d+|-[A-Z][A-Z\d-]+|-.*(?:Mac|PC).*)\.db$/;

/** What is compared between two copies: a key for each row, and the words that name it. */
const RECORDS = {
  archives: 'SELECT name || url AS key, name AS label FROM archives',
  books: "SELECT id || title || coalesce(url, '') AS key, title AS label FROM books",
  tasks: 'SELECT created || what AS key, what AS label FROM tasks',
  'finished tasks': 'SELECT done || what AS key, what AS label FROM tasks WHERE done IS NOT NULL',
  notes: 'SELECT time || text AS key, text AS label FROM notes',
  searches: 'SELECT time || query || result AS key, query AS label FROM searches',
  finds: `SELECT time || people || coalesce(date, '') || coalesce(transcript, '') || coalesce(confirmed, '') AS key,
    people ->> '$[0].name' AS label FROM finds`,
  images: 'SELECT path || sha256 AS key, path AS label FROM images',
};
const NAMED_AT_MOST = 3;

/** Reads a research's database as it is. Undefined for a file that is none, or does not open. */
function peek<Result>(file: string, read: (db: Database) => Result): Result | undefined {
  let db: Database | undefined;
  try {
    if (!statSync(file).isFile()) return undefined;
    return read((db = new Database(file, 'as-it-is', '')));
  } catch {
    return undefined;
  } finally {
    db?.close();
  }
}

export function editionsIn(file: string): Editions | undefined {
  return peek(file, editionsOf);
}

/**
 * The names of the conflicted copies in a folder. A name that the user may have given to a copy of
 * their own counts only if the file has changes that `held` lacks.
 */
export function conflictedCopies(dir: string, held: () => Editions): string[] {
  return readdirSync(dir).filter((name) => {
    if (!ANY_COPY.test(name)) return false;
    if (SAYS_CONFLICT.test(name)) return true;
    const editions = editionsIn(join(dir, name));
    return editions !== undefined && (NAMED_BY_SYNCING.test(name) || changesLacking(held(), editions) > 0);
  });
}

type Records = { kind: string; rows: Map<string, string> }[];

export function recordsOf(db: Database): Records {
  // A copy of an earlier format has none.
  const hasFinds = db.get("SELECT 1 FROM sqlite_master WHERE name = 'finds'") !== undefined;
  return Object.entries(RECORDS).map(([kind, sql]) => {
    const rows = kind === 'finds' && !hasFinds ? [] : db.all<{ key: string; label: string }>(sql);
    return { kind, rows: new Map(rows.map(({ key, label }) => [key, label])) };
  });
}

export function recordsIn(file: string): Records | undefined {
  return peek(file, recordsOf);
}

/** The records that `other` lacks, in words. Empty where there are none. */
export function onlyIn(records: Records, other: Records): string {
  const kinds = records.flatMap(({ kind, rows }, index) => {
    const labels = [...rows].filter(([key]) => !other[index]?.rows.has(key)).map(([, label]) => label);
    const named = labels.slice(-NAMED_AT_MOST).map((label) => JSON.stringify(excerpt(label, 50)));
    const more = labels.length - named.length;
    return labels.length === 0 ? [] : [`${kind} ${named.join(', ')}${more > 0 ? ` and ${more} more` : ''}`];
  });
  return kinds.join('; ');
}
