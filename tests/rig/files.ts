import { lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Writes a file, with the folders above it. */
export function put(file, content = '', mode = 0o644) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content, { mode });
  return file;
}

export const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

/** Every file and folder below `dir`, for comparing before and after. */
export function treeOf(dir) {
  return Object.fromEntries(
    readdirSync(dir, { recursive: true }).map((name) => {
      const path = join(dir, name);
      return [name, lstatSync(path).isFile() ? readFileSync(path, 'latin1') : null];
    }),
  );
}
