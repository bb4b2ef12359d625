import { existsSync } from 'node:fs';
import { join, toNamespacedPath } from 'node:path';
import { StromError } from '../../protocol/errors.ts';
import { moduleFolder } from '../platform/package-files.ts';

export type Value = string | number | null;

/** Opaque objects of the native module, which its functions take as `this`. */
export type Connection = object;
export type Statement = object;

interface Binding {
  databaseOpen(
    path: string,
    token: '',
    cipher: 'aes256cbc',
    key: '',
    timeoutMs: number,
    remoteKey: '',
  ): Connection;
  databaseInTransaction(connection: Connection): boolean;
  databaseExecSync(this: Connection, sql: string): void;
  databasePrepareSync(this: Connection, sql: string): Statement;
  databaseClose(this: Connection): void;
  statementRun(this: Statement, values: Value[]): { changes: number; lastInsertRowid: number | bigint };
  statementRowsSync(this: Statement, values: Value[]): object;
  /** Fills the array from its start, as far as there are rows. */
  rowsNext(this: object, batch: unknown[]): void;
}

const batch = new Array<unknown>(100);

const BUILD_SUFFIXES: Partial<Record<NodeJS.Platform, string[]>> = {
  linux: process.arch === 'arm' ? ['-gnueabihf', '-musleabihf'] : ['-gnu', '-musl'],
  win32: ['-msvc'],
};

/** libsql has no build for Windows on ARM, and that for x64 needs a library that Windows comes without. */
function lackOnWindows(): StromError | undefined {
  if (process.arch !== 'x64')
    return new StromError(
      'unsupported-system',
      `strom-guard does not run on Node.js for ${process.arch} Windows.`,
      "Use strom-guard's download for Windows, or Node.js for x64. Windows 11 runs both on ARM too.",
    );
  if (existsSync(join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'vcruntime140.dll')))
    return undefined;
  return new StromError(
    'runtime-missing',
    "strom-guard needs Microsoft's Visual C++ runtime (VCRUNTIME140.dll), which this computer lacks.",
    'Install it from https://aka.ms/vs/17/release/vc_redist.x64.exe and try again.',
  );
}

/**
 * libsql's native module, without its JavaScript front. That front writes a whole diagnostic report
 * to learn which C library it runs on, which takes half as long as Node's own start, on every hook
 * call. These functions are not its public interface, so package.json pins its version.
 */
function loadBinding(): Binding {
  const here = import.meta.dirname;
  const failures: unknown[] = [];
  for (const suffix of BUILD_SUFFIXES[process.platform] ?? ['']) {
    const name = `@libsql/${process.platform}-${process.arch}${suffix}`;
    // Some package managers keep a package's dependencies where only that package finds them.
    const folder = moduleFolder(name, here) ?? moduleFolder(name, moduleFolder('libsql', here) ?? here);
    if (folder === undefined) continue;
    try {
      const native = { exports: {} };
      process.dlopen(native, toNamespacedPath(join(folder, 'index.node')));
      return native.exports as Binding;
    } catch (error) {
      failures.push(error);
    }
  }
  const lack = process.platform === 'win32' && lackOnWindows();
  if (lack) throw lack;
  throw new AggregateError(
    failures,
    `SQLite cannot be loaded on ${process.platform}-${process.arch}; install strom-guard again`,
  );
}

let loaded: Binding | undefined;

export function sqlite(): Binding {
  return (loaded ??= loadBinding());
}

export function rowsOf(statement: Statement, values: Value[]): unknown[] {
  const cursor = sqlite().statementRowsSync.call(statement, values);
  const rows: unknown[] = [];
  for (;;) {
    sqlite().rowsNext.call(cursor, batch.fill(undefined));
    const found = batch.filter(Boolean);
    rows.push(...found);
    if (found.length < batch.length) return rows;
  }
}
