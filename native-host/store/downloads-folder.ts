import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Machine } from './machine.ts';
import { readSetting } from './settings.ts';

/** On Linux the folder has a name in the user's language, such as `Stažené`. */
function namedByDesktop(): string | undefined {
  try {
    const file = join(process.env.XDG_CONFIG_HOME ?? join(homedir(), '.config'), 'user-dirs.dirs');
    return /^XDG_DOWNLOAD_DIR="(.+)"$/m
      .exec(readFileSync(file, 'utf8'))?.[1]
      ?.replace(/^\$HOME/, () => homedir());
  } catch {
    return undefined;
  }
}

/** Where the browser saves its downloads. */
export function downloadsFolder(machine: Machine): string {
  return readSetting(machine, 'downloads.dir') || (namedByDesktop() ?? join(homedir(), 'Downloads'));
}
