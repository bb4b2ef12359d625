import { resolve } from 'node:path';
import envPaths from 'env-paths';

export type Environment = Readonly<Record<string, string | undefined>>;

/** A switch in the environment is on unless it is empty, `0` or `false`. */
export function isOn(value: string | undefined): boolean {
  return value !== undefined && !['', '0', 'false'].includes(value.toLowerCase());
}

/** The folder of this computer's data. */
export function homeOf(env: Environment): string {
  return env.STROM_GUARD_HOME ? resolve(env.STROM_GUARD_HOME) : envPaths('strom-guard', { suffix: '' }).data;
}
