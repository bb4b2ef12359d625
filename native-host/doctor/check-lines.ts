import { underOurName } from '../setup/program-path.ts';
import type { System } from '../setup/system.ts';
import type { Check } from './check.ts';

export function withOurName(system: System, checks: Check[]): Check[] {
  return checks.map((check) => ({ ...check, hint: underOurName(system, check.hint) }));
}

/** Marked with words, which every terminal and screen reader can show. */
export function checkLines(checks: Check[]): string[] {
  return checks.flatMap(({ name, ok, note, message, hint }) => [
    `${note ? 'note' : ok ? 'ok  ' : 'FIX '}  ${name}: ${message}`,
    ...(hint ? [`      ${hint}`] : []),
  ]);
}
