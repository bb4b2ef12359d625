import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A file of the installed package, such as `dist/extension`. All of the bundle lies in `dist/host/`. */
export function packageFile(...path: string[]): string {
  return join(__dirname, '..', '..', ...path);
}

/** The folder of the package that code in `from` gets under this name. */
export function moduleFolder(name: string, from: string): string | undefined {
  const folder = join(from, 'node_modules', name);
  if (existsSync(join(folder, 'package.json'))) return realpathSync.native(folder);
  return dirname(from) === from ? undefined : moduleFolder(name, dirname(from));
}
