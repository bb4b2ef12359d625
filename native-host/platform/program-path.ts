import { accessSync, constants, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { System } from './system.ts';

/** A `System`, or `process` itself. */
export type Shell = Pick<System, 'env' | 'platform'>;

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function pathFolders({ env, platform }: Shell): string[] {
  return (env.PATH ?? env.Path ?? '')
    .split(platform === 'win32' ? ';' : ':')
    .filter((folder) => isAbsolute(folder));
}

/** The program that a shell would start under this name, else the first one in the further folders. */
export function findProgram(system: Shell, name: string, further: string[] = []): string | undefined {
  const names = system.platform === 'win32' ? [`${name}.exe`, `${name}.cmd`, `${name}.bat`] : [name];
  return [...pathFolders(system), ...further]
    .flatMap((folder) => names.map((each) => join(folder, each)))
    .find(isProgram);
}
