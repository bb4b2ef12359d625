import { isAbsolute, join } from 'node:path';
import type { System } from './system.ts';

/** A `System`, or `process` itself. */
export type Shell = Pick<System, 'env' | 'platform'>;

export function pathFolders({ env, platform }: Shell): string[] {
  return (env.PATH ?? env.Path ?? '')
    .split(platform === 'win32' ? ';' : ':')
    .filter((folder) => isAbsolute(folder));
}

/** The files that a shell would try under this name, in order, then those in the further folders. */
export function programCandidates(system: Shell, name: string, further: string[] = []): string[] {
  const names = system.platform === 'win32' ? [`${name}.exe`, `${name}.cmd`, `${name}.bat`] : [name];
  return [...pathFolders(system), ...further].flatMap((folder) => names.map((each) => join(folder, each)));
}
