import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { programCandidates } from './program-path.ts';
import type { Environment } from './environment.ts';
import type { Shell } from './program-path.ts';

/** Package managers put a link to our script on the PATH, or a small script that names our package. */
function isOurs(program: string): boolean {
  const target = realpathSync(program);
  if (/[\\/]dist[\\/]host[\\/]strom\.js$/.test(target) || /volta-shim/.test(target)) return true;
  return statSync(target).size < 20_000 && /strom-guard/.test(readFileSync(target, 'utf8'));
}

/** Another program called `strom` that comes before ours, such as the strom genealogy tool. */
export function otherStrom(system: Shell = process): string | undefined {
  // The hook asks this, and loading `which` would slow it. Our other name is never wrong.
  const first = programCandidates(system, 'strom').find((file) => existsSync(file));
  try {
    return first === undefined || isOurs(first) ? undefined : first;
  } catch {
    return first;
  }
}

const OUR_COMMAND =
  /(?<![\w/\\.-])strom(?= (?:--help|agents|allow|archives|chat|cite|config|demo|doctor|export|guide|init|mcp|media|net|recordset|repo|run|search|setup|task|waiting|web)\b)/g;

/** Where `strom` is another program, advice must name ours by its other name. */
export function underOurName(advice: string, env: Environment): string {
  const renamed = advice.replace(OUR_COMMAND, 'strom-guard');
  return renamed !== advice && otherStrom({ env, platform: process.platform }) !== undefined
    ? renamed
    : advice;
}

/** The same for a line of output, where a command follows a colon or "…" and the rest may be the user's text. */
export function lineUnderOurName(line: string, env: Environment): string {
  return line.replace(/(?<=[:…] )strom .*/, (advice) => underOurName(advice, env));
}
