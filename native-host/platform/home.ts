import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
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

/** Where the copies of the rules are kept: in the data folder, and beside it, for when all of that is deleted. */
export function copyFoldersOf(home: string): [inside: string, beside: string] {
  // On Windows the data folder lies in one of our name, and that is the one that a user would delete.
  const ours = /[/\\]strom-guard[/\\]Data$/.test(home) ? dirname(home) : home;
  return [join(home, 'rules-copies'), `${ours}-rules`];
}
