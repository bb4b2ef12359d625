import { isAbsolute, relative, sep } from 'node:path';

/** Whether a path is the folder itself or lies in it. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}
