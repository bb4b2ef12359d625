import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { step, tell } from '../../../policy/advice.ts';
import { NATIVE_HOST_NAME } from '../../../protocol/identity.ts';
import { copyFoldersOf, homeOf } from '../../platform/home.ts';

export const OWN_FILE = {
  code: 'own-files',
  message: "strom's databases and settings are changed only through its commands.",
  hint: tell`See what it offers: ${step('help')}. If a rule is in the way, tell the human.`,
};

/** Through links, also for a file that is not there yet. Two systems ignore letter case. */
export function realPath(path: string): string {
  try {
    const real = existsSync(path)
      ? realpathSync.native(path)
      : join(realpathSync.native(dirname(path)), basename(path));
    return process.platform === 'linux' ? real : real.toLowerCase();
  } catch {
    return path;
  }
}

/** A research is known by its folders, which spares another program's `research.db`. */
export function isResearchFolder(dir: string): boolean {
  return ['research.db', 'inbox', 'media'].every((name) => existsSync(join(dir, name)));
}

export function inResearch(from: string): boolean {
  return isResearchFolder(from) || (dirname(from) !== from && inResearch(dirname(from)));
}

/** The path that a word stands for, with the home folder and the environment's variables filled in. */
export function pathOf(word: string, cwd: string): string {
  const filled = word
    .replace(/^~(?=[/\\]|$)/, () => homedir())
    .replace(/\$(?:env:)?\{?(\w+)\}?/gi, (whole, name: string) => process.env[name] ?? whole);
  return resolve(cwd, filled);
}

/** The data folder and the copies of the rules beside it, also under a pattern such as `strom-guard*`. */
function isInOwnFolder(real: string): boolean {
  const home = homeOf(process.env);
  const stem = real.endsWith('*') ? real.slice(0, -1) : undefined;
  return [home, copyFoldersOf(home)[1]]
    .map(realPath)
    .some(
      (folder) =>
        `${real}${sep}`.startsWith(`${folder}${sep}`) ||
        (stem !== undefined && dirname(folder) === dirname(real) && folder.startsWith(stem)),
    );
}

export function isOwnFile(path: string): boolean {
  const real = realPath(path);
  const name = basename(real);
  return (
    isInOwnFolder(real) ||
    name === `${NATIVE_HOST_NAME}.json` ||
    (/^(?:research\.db(?:-journal|-wal|-shm|\*)?|\*\.db\*?)$/.test(name) && isResearchFolder(dirname(real)))
  );
}
