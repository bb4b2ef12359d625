import type { Environment } from '../platform/environment.ts';
import { unicodeEscape } from '../platform/json.ts';
import { underOurName } from '../platform/our-name.ts';

export interface Output {
  /** Printed with `--json`. */
  json: unknown;
  /** With `--json`, each item of `json` goes on a line of its own. */
  jsonLines?: boolean;
  lines: string[];
  exitCode?: number;
}

/** What a program reads of us. Its advice names a command that works here. */
export function jsonText(value: unknown, env: Environment): string {
  const named = (key: string, each: unknown): unknown =>
    typeof each === 'string' && (key === 'hint' || key === 'advice') ? underOurName(each, env) : each;
  // JSON leaves these as they are, and some terminals obey them.
  return JSON.stringify(value, named).replace(/[\u007f-\u009f]/g, unicodeEscape);
}
