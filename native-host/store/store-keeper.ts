import { statSync } from 'node:fs';
import type { Stats } from 'node:fs';
import { copyFoldersOf } from '../platform/home.ts';
import type { Database, WriteWatcher } from './database.ts';
import { isLoss, rulesLost } from './lost-rules.ts';
import { KEPT_TABLES } from './machine-schema.ts';
import { listCopies, writeCopies } from './rules-copies.ts';
import type { CopyFile, Identity } from './rules-copies.ts';

/** Fails where the file is gone or empty. */
export function statsOf(file: string): Stats {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.size) throw rulesLost(file, stats ? 'is empty' : 'is gone');
  return stats;
}

interface Store {
  home: string;
  file: string;
  db: Database;
  wall: () => number;
}

/** Copies the rules after each change, and holds the open store against those copies. */
export class StoreKeeper implements WriteWatcher {
  readonly #store: Store;
  #stats: Stats;
  #loss: unknown;

  /** `copies` were listed before the store was opened. One is written after its change, so none may be ahead. */
  constructor(store: Store, copies: CopyFile[]) {
    this.#store = store;
    this.#stats = statsOf(store.file);
    const { edition } = this.#heldAgainst(copies);
    const [inside] = copyFoldersOf(store.home);
    if (edition !== copies.find(({ folder }) => folder === inside)?.edition) this.#copy();
  }

  #identity(): Identity {
    return this.#store.db.get<Identity>('SELECT id, edition FROM identity') ?? { id: '', edition: -1 };
  }

  #heldAgainst(copies: CopyFile[]): Identity {
    const identity = this.#identity();
    if (copies.some(({ id }) => id !== identity.id)) throw rulesLost(this.#store.file, 'is another one');
    if (identity.edition < (copies[0]?.edition ?? 0)) throw rulesLost(this.#store.file, 'is an older one');
    return identity;
  }

  /** SQLite works on, unaware, in a file that is deleted or written over. While it is untouched this is one `stat`. */
  requireIntact(): void {
    if (this.#loss instanceof Error) throw this.#loss;
    const { home, file, db } = this.#store;
    try {
      const stats = statsOf(file);
      if (stats.ino !== this.#stats.ino) throw rulesLost(file, 'is another one');
      if (stats.ctimeMs === this.#stats.ctimeMs && stats.size === this.#stats.size) return;
      // Drops the pages in memory, so that the file itself answers.
      db.get('PRAGMA shrink_memory');
      this.#heldAgainst(listCopies(home));
      this.#stats = stats;
    } catch (error) {
      if (isLoss(error)) this.#loss = error;
      throw error;
    }
  }

  begun(): void {
    this.requireIntact();
  }

  /** Triggers would count too, but SQLite would parse them all before each of the agent's tools. */
  changed(tables: ReadonlySet<string>): void {
    if (KEPT_TABLES.some((table) => tables.has(table)))
      this.#store.db.run('UPDATE identity SET edition = edition + 1');
  }

  committed(tables: ReadonlySet<string>): void {
    if (tables.has('identity')) this.#copy();
  }

  #copy(): void {
    const { home, db, wall } = this.#store;
    // Left in the write-ahead log, the identity would pass for that of any file that is put in this one's place.
    db.get('PRAGMA wal_checkpoint(TRUNCATE)');
    db.transaction(() => writeCopies(home, db, this.#identity(), wall()));
  }
}
