import { tell } from '../../policy/advice.ts';
import type { Advice } from '../../policy/advice.ts';
import { messageOf, StromError, systemCode } from '../../protocol/errors.ts';
import { pause } from '../platform/clock.ts';
import { rowsOf, sqlite } from './sqlite-binding.ts';
import type { Connection, Statement, Value } from './sqlite-binding.ts';

const LOCK_TIMEOUT_MS = 8000;

const WRITTEN_TABLE = /^\s*(?:INSERT|UPDATE|DELETE|REPLACE)(?: OR \w+)?(?: INTO| FROM)?\s+(\w+)/;

/** What the owner of a database does around each of its transactions. A lone write is one too. */
export interface WriteWatcher {
  /** With the write lock held. It may refuse the transaction. */
  begun(): void;
  /** The last step of a transaction that has changed something. */
  changed(tables: ReadonlySet<string>): void;
  /** After such a one. */
  committed(tables: ReadonlySet<string>): void;
}

interface Options {
  timeoutMs?: number | undefined;
  /** The next step, where the file is damaged. */
  mend?: () => Advice;
}

const START_AFRESH = (): Advice => 'Put back a backup, or move it away to start afresh.';

function explainFailure(error: unknown, path: string, mend: () => Advice): Error {
  const text = `${systemCode(error) ?? ''} ${messageOf(error)}`;
  if (/BUSY|LOCKED|is locked/.test(text)) {
    return new StromError('store-locked', `Another program keeps ${path} locked.`, 'Close it and try again.');
  }
  if (/NOTADB|CORRUPT|not a database|malformed|no such (?:table|column)/.test(text)) {
    const hint = tell`It was left as it is. ${mend()}`;
    return new StromError('store-damaged', `${path} is damaged.`, hint);
  }
  if (/FULL|disk is full/.test(text)) {
    return new StromError(
      'disk-full',
      `The disk that holds ${path} is full.`,
      'Free some space and try again.',
    );
  }
  if (/READONLY|readonly|CANTOPEN|Unable to open|IOERR/.test(text)) {
    const hint = 'Check that the disk has room and that you may write to the file and its folder.';
    return new StromError('store-unwritable', `${path} cannot be written.`, hint);
  }
  return error instanceof Error ? error : new Error(text);
}

/** An SQLite file whose schema carries a version, and whose failures say what to do. */
export class Database {
  readonly #path: string;
  readonly #connection: Connection;
  readonly #statements = new Map<string, Statement>();
  readonly #mend: () => Advice;
  #inTransaction = false;
  #changedTables = new Set<string>();
  #watcher: WriteWatcher | undefined;

  /** `migrations[n]` takes the schema from version n to n + 1. A newer file is refused untouched. */
  constructor(
    path: string,
    migrations: readonly string[] | 'as-it-is',
    pragmas: string,
    options: Options = {},
  ) {
    const { timeoutMs = LOCK_TIMEOUT_MS, mend = START_AFRESH } = options;
    this.#path = path;
    this.#mend = mend;
    this.#connection = this.#explained(() => sqlite().databaseOpen(path, '', 'aes256cbc', '', timeoutMs, ''));
    if (migrations === 'as-it-is') return;
    try {
      const version = this.#version(migrations.length);
      this.#configure(pragmas, timeoutMs);
      if (version < migrations.length) {
        this.transaction(() => {
          for (const step of migrations.slice(this.#version(migrations.length))) this.#exec(step);
          this.#exec(`PRAGMA user_version = ${migrations.length}`);
        });
      }
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** When processes race to give a new file its write-ahead log, SQLite turns the losers away without waiting. */
  #configure(pragmas: string, timeoutMs: number): void {
    for (const giveUpAt = Date.now() + timeoutMs; ;) {
      try {
        this.#exec(pragmas);
        return;
      } catch (error) {
        if (systemCode(error) !== 'store-locked' || Date.now() >= giveUpAt) throw error;
        pause(10);
      }
    }
  }

  #version(newestKnown: number): number {
    const sql =
      'SELECT user_version AS version, EXISTS (SELECT 1 FROM sqlite_schema) AS used FROM pragma_user_version';
    const { version = 0, used } = this.get<{ version: number; used: number }>(sql) ?? {};
    if (version === 0 && used) {
      const message = `${this.#path} is another program's database and was left untouched.`;
      throw new StromError('store-foreign', message, 'Move it away, or work in another folder.');
    }
    if (version <= newestKnown) return version;
    const message = `${this.#path} was written by a newer strom-guard (format ${version}) and was left untouched.`;
    throw new StromError('store-newer', message, 'Update strom-guard.');
  }

  #explained<T>(work: () => T): T {
    try {
      return work();
    } catch (error) {
      throw explainFailure(error, this.#path, this.#mend);
    }
  }

  #exec(sql: string): void {
    this.#explained(() => sqlite().databaseExecSync.call(this.#connection, sql));
  }

  #statement(sql: string): Statement {
    const statement = this.#statements.get(sql) ?? sqlite().databasePrepareSync.call(this.#connection, sql);
    this.#statements.set(sql, statement);
    return statement;
  }

  watchWrites(watcher: WriteWatcher): void {
    this.#watcher = watcher;
  }

  #isLoneWrite(sql: string): boolean {
    return !this.#inTransaction && this.#watcher !== undefined && WRITTEN_TABLE.test(sql);
  }

  #noteChange(sql: string): void {
    this.#changedTables.add(WRITTEN_TABLE.exec(sql)?.[1] ?? '');
  }

  /** Reads the whole file, and fails if any part of it is damaged. */
  requireSound(): void {
    if (this.get<{ quick_check: string }>('PRAGMA quick_check(1)')?.quick_check !== 'ok')
      throw explainFailure(new Error('malformed'), this.#path, this.#mend);
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    if (sql.includes('RETURNING')) {
      if (this.#isLoneWrite(sql)) return this.transaction(() => this.all(sql, ...values));
      this.#noteChange(sql);
    }
    return this.#explained(() => rowsOf(this.#statement(sql), values) as Row[]);
  }

  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- SQL has no types to infer from
  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.all<Row>(sql, ...values)[0];
  }

  run(sql: string, ...values: Value[]): { changes: number; id: number } {
    if (this.#isLoneWrite(sql)) return this.transaction(() => this.run(sql, ...values));
    const result = this.#explained(() => sqlite().statementRun.call(this.#statement(sql), values));
    if (result.changes > 0) this.#noteChange(sql);
    return { changes: result.changes, id: Number(result.lastInsertRowid) };
  }

  /** Holds the write lock from the first read, so that what was read still stands when it writes. */
  transaction<T>(work: () => T): T {
    if (this.#inTransaction) return work();
    this.#changedTables = new Set();
    const result = this.#committed(work);
    this.#ifChanged('committed');
    return result;
  }

  #ifChanged(step: 'changed' | 'committed'): void {
    if (this.#changedTables.size > 0) this.#watcher?.[step](this.#changedTables);
  }

  #committed<T>(work: () => T): T {
    this.#exec('BEGIN IMMEDIATE');
    this.#inTransaction = true;
    try {
      this.#watcher?.begun();
      const result = work();
      this.#ifChanged('changed');
      this.#exec('COMMIT');
      return result;
    } catch (error) {
      if (sqlite().databaseInTransaction(this.#connection)) this.#exec('ROLLBACK');
      throw error;
    } finally {
      this.#inTransaction = false;
    }
  }

  close(): void {
    this.#statements.clear();
    sqlite().databaseClose.call(this.#connection);
  }
}

/** As many `?` as there are values, for `IN (…)`. */
export function marks(values: readonly Value[]): string {
  return values.map(() => '?').join(',');
}
