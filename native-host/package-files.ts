import { join } from 'node:path';

/** A file of the installed package, such as `dist/extension`. All of the bundle lies in `dist/host/`. */
export function packageFile(...path: string[]): string {
  return join(__dirname, '..', '..', ...path);
}
