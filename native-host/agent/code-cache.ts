import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { Script } from 'node:vm';

type Wrapper = (exports: unknown, require: (id: string) => unknown, module: NodeJS.Module) => void;

/** The chunk that `build/hook-chunk.ts` makes of the rules. Its name ends in a hash of its content. */
const GUARD_CHUNK = /^guard-[\w-]+\.js$/;

function stored(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

function store(path: string, script: Script): void {
  const draft = `${path}.${process.pid}`;
  try {
    rmSync(dirname(path), { recursive: true, force: true });
    mkdirSync(dirname(path));
    writeFileSync(draft, script.createCachedData(), { flush: true });
    renameSync(draft, path);
  } catch {
    // The next call compiles again.
  }
}

/**
 * Keeps V8's compiled form of the rules between calls, which saves a third of Node's own start each time.
 * Only what has run is compiled, so `mayStore` is for a call that judges a request.
 * Node 22 has `module.enableCompileCache` for this.
 */
export function cacheCompiledRules(home: string, mayStore: boolean): void {
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- Node 20 has no other way into `require`
  const loaders = require.extensions;
  const usual = loaders['.js'];
  loaders['.js'] = (module, filename): unknown => {
    if (!GUARD_CHUNK.test(basename(filename))) return usual(module, filename);
    const path = join(home, 'compiled', `${basename(filename)}-${process.version}-${process.arch}`);
    const cachedData = stored(path);
    const places = `const __filename = module.filename, __dirname = module.path;`;
    const source = `(function (exports, require, module) { 'use strict'; ${places}${readFileSync(filename, 'utf8')}\n})`;
    const script = new Script(source, { filename, cachedData });
    if (mayStore && (!cachedData || script.cachedDataRejected))
      process.once('exit', () => store(path, script));
    (script.runInThisContext() as Wrapper)(module.exports, (id) => module.require(id), module);
    return undefined;
  };
}
