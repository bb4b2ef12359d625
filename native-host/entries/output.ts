import type { Advice, Step } from '../../policy/advice.ts';
import { wordedHere } from '../platform/our-name.ts';
import type { Environment } from '../platform/environment.ts';
import { isRecord, unicodeEscape } from '../platform/json.ts';

export interface Output {
  /** Printed with `--json`. */
  json: unknown;
  /** With `--json`, each item of `json` goes on a line of its own. */
  jsonLines?: boolean;
  lines: Advice[];
  exitCode?: number;
}

function isAdvice(value: unknown): value is Exclude<Advice, string> {
  return isRecord(value) && Array.isArray(value.pieces);
}

/**
 * What a program reads of us. Advice becomes text, and the steps of a `hint` or `advice` stand beside it in
 * `next`, each with its command and any tool that takes it.
 */
export function jsonText(
  value: unknown,
  env: Environment,
  toolFor?: (step: Step) => string | undefined,
): string {
  function said(_key: string, each: unknown): unknown {
    if (isAdvice(each)) return wordedHere(each, env);
    if (!isRecord(each)) return each;
    const advice = each.hint ?? each.advice;
    if (!isAdvice(advice)) return each;
    const next = advice.pieces
      .filter((piece) => typeof piece !== 'string')
      .map((one) => ({ ...one, command: wordedHere({ pieces: [one] }, env), tool: toolFor?.(one) }));
    return { ...each, next };
  }
  // JSON leaves these as they are, and some terminals obey them.
  return JSON.stringify(value, said).replace(/[\u007f-\u009f]/g, unicodeEscape);
}
