import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

export type Environment = Readonly<Record<string, string | undefined>>;

/** A switch in the environment is on unless it is empty, `0` or `false`. */
export function isOn(value: string | undefined): boolean {
  return value !== undefined && !['', '0', 'false'].includes(value.toLowerCase());
}

function usualHome({ LOCALAPPDATA, XDG_DATA_HOME }: Environment): string {
  const or = (given: string | undefined, ...usual: string[]): string =>
    given?.length ? given : join(homedir(), ...usual);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'strom-guard');
  if (process.platform === 'win32') return join(or(LOCALAPPDATA, 'AppData', 'Local'), 'strom-guard', 'Data');
  return join(or(XDG_DATA_HOME, '.local', 'share'), 'strom-guard');
}

/** The folder of this computer's data. */
export function homeOf(env: Environment): string {
  return env.STROM_GUARD_HOME ? resolve(env.STROM_GUARD_HOME) : usualHome(env);
}
