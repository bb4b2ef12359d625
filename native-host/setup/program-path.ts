import { accessSync, constants, readFileSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import type { System } from './system.ts';

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function pathFolders({ env, platform }: System): string[] {
  return (env.PATH ?? env.Path ?? '')
    .split(platform === 'win32' ? ';' : ':')
    .filter((folder) => isAbsolute(folder));
}

/** The program that a shell would start under this name, else the first one in the further folders. */
export function findProgram(system: System, name: string, further: string[] = []): string | undefined {
  const names = system.platform === 'win32' ? [`${name}.exe`, `${name}.cmd`, `${name}.bat`] : [name];
  return [...pathFolders(system), ...further]
    .flatMap((folder) => names.map((each) => join(folder, each)))
    .find(isProgram);
}

/** Package managers put a link to our script on the PATH, or a small script that names our package. */
function isOurs(program: string): boolean {
  const target = realpathSync(program);
  if (/[\\/]dist[\\/]host[\\/]strom\.js$/.test(target) || /volta-shim/.test(target)) return true;
  return statSync(target).size < 20_000 && /strom-guard/.test(readFileSync(target, 'utf8'));
}

/** Another program called `strom` that comes before ours, such as the strom genealogy tool. */
export function otherStrom(system: System): string | undefined {
  const first = findProgram(system, 'strom');
  try {
    return first === undefined || isOurs(first) ? undefined : first;
  } catch {
    return first;
  }
}

const OUR_COMMAND =
  /(?<![\w/\\.-])strom(?= (?:agents|allow|archives|chat|cite|config|demo|doctor|export|guide|init|media|net|recordset|repo|run|search|setup|task|waiting|web)\b)/g;

/** Where `strom` is another program, advice must name ours by its other name. */
export function underOurName(system: System, advice: string): string {
  const renamed = advice.replace(OUR_COMMAND, 'strom-guard');
  return renamed !== advice && otherStrom(system) !== undefined ? renamed : advice;
}

/** The same for a line of output, where a command follows a colon or "…" and the rest may be the user's text. */
export function lineUnderOurName(system: System, line: string): string {
  return line.replace(/(?<=[:…] )strom .*/, (advice) => underOurName(system, advice));
}
