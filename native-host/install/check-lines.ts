import { tell } from '../../policy/advice.ts';
import type { Advice } from '../../policy/advice.ts';
import type { Check } from './check.ts';

/** Marked with words, which every terminal and screen reader can show. */
export function checkLines(checks: Check[]): Advice[] {
  return checks.flatMap(({ name, ok, note, message, hint }) => [
    `${note ? 'note' : ok ? 'ok  ' : 'FIX '}  ${name}: ${message}`,
    ...(hint ? [tell`      ${hint}`] : []),
  ]);
}
