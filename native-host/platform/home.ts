import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Environment } from './environment.ts';

function defaultHome({ LOCALAPPDATA, XDG_DATA_HOME }: Environment): string {
  const or = (given: string | undefined, ...defaults: string[]): string =>
    given?.length ? given : join(homedir(), ...defaults);
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support', 'strom-guard');
  if (process.platform === 'win32') return join(or(LOCALAPPDATA, 'AppData', 'Local'), 'strom-guard', 'Data');
  return join(or(XDG_DATA_HOME, '.local', 'share'), 'strom-guard');
}

/** The folder of this computer's data. */
export function homeOf(env: Environment): string {
  return env.STROM_GUARD_HOME ? resolve(env.STROM_GUARD_HOME) : defaultHome(env);
}
