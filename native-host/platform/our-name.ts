import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { worded } from '../../policy/advice.ts';
import type { Advice } from '../../policy/advice.ts';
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

/** Advice as text for this computer. Where `strom` is another program, its commands name ours by its other name. */
export function wordedHere(advice: Advice, env: Environment): string {
  if (typeof advice === 'string') return advice;
  return worded(advice, otherStrom({ env, platform: process.platform }) ? 'strom-guard' : 'strom');
}
