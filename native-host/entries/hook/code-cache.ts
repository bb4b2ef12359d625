import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';

// This file is part of the command's entry. Importing any of ours would load a chunk before the cache is in place.

type Loaded = Pick<NodeJS.Module, 'exports'>;
type Chunk = (
  exports: unknown,
  require: (id: string) => unknown,
  module: Loaded,
  file: string,
  folder: string,
) => void;

/** The name of a chunk ends in a hash of its content, so another build's code is never taken for its own. */
const FROM_THE_HASH_ON = /[\w-]{8}\.js\..*/;

function store(path: string, code: Buffer): void {
  const [folder, stem] = [dirname(path), basename(path).replace(FROM_THE_HASH_ON, '')];
  const draft = `${path}.${process.pid}`;
  if (!existsSync(folder)) mkdirSync(folder);
  for (const name of readdirSync(folder))
    if (name.replace(FROM_THE_HASH_ON, '') === stem) rmSync(join(folder, name), { force: true });
  writeFileSync(draft, Buffer.concat([code, code]), { flush: true });
  renameSync(draft, path);
}

/** The second copy passes through here, since fresh memory for all of it costs more than reading it. */
const piece = Buffer.allocUnsafe(32 * 1024);

/** V8 runs damaged code unchecked. Comparing two copies is quicker than loading a module that hashes. */
function stored(path: string): Buffer {
  const file = openSync(path, 'r');
  try {
    const code = Buffer.allocUnsafe(Math.ceil(fstatSync(file).size / 2));
    readSync(file, code);
    for (let at = 0; at < code.length;) {
      const length = readSync(file, piece);
      if (length === 0 || piece.compare(code, at, at + length, 0, length) !== 0)
        throw new Error(`${path} is damaged.`);
      at += length;
    }
    return code;
  } finally {
    closeSync(file);
  }
}

/** V8 compiles a function when it first runs, which would fit the cache to one kind of event. */
function compileWhole(source: string, filename: string): Script {
  const v8 = process.getBuiltinModule('node:v8');
  v8.setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename });
  v8.setFlagsFromString('--lazy');
  return script;
}

const OPENING = Buffer.from("(function (exports, require, module, __filename, __dirname) { 'use strict'; ");
const CLOSING = Buffer.from('\n})');

function compile(filename: string, path: string): Script {
  // Joined as strings, the chunk would stand in the heap twice, and bring on a collection.
  const source = Buffer.concat([OPENING, readFileSync(filename), CLOSING]).toString();
  try {
    const script = new Script(source, { filename, cachedData: stored(path) });
    // It is another Node's. V8 has now compiled the chunk in part, and would hand out that again, so the next call stores it.
    if (script.cachedDataRejected) rmSync(path);
    return script;
  } catch {
    // Nothing sound is stored yet.
  }
  const script = compileWhole(source, filename);
  try {
    store(path, script.createCachedData());
  } catch {
    // The next call compiles again.
  }
  return script;
}

/** From now on the bundle's chunks are loaded from V8's compiled form, which is kept in this folder. */
export function cacheCompiledCode(folder: string): void {
  const loaded = new Map<string, Loaded>();

  function load(name: string, module: Loaded = { exports: {} }): unknown {
    if (!loaded.has(name)) {
      loaded.set(name, module);
      const file = join(__dirname, name);
      const chunk = compile(file, join(folder, `${name}.${process.arch}`)).runInThisContext() as Chunk;
      chunk(module.exports, requireFromChunk, module, file, __dirname);
    }
    return loaded.get(name)?.exports;
  }
  const requireFromChunk = (id: string): unknown =>
    id.startsWith('./') ? load(id.slice(2)) : module.require(id);

  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Node 20 has no other way into `require`
  const loaders = require.extensions;
  const usual = loaders['.js'];
  loaders['.js'] = (module, file): unknown =>
    dirname(file) === __dirname ? load(basename(file), module) : usual(module, file);
}
