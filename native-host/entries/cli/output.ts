import type { Failure } from '../../../protocol/errors.ts';
import { unicodeEscape } from '../../platform/json.ts';
import { lineUnderOurName, underOurName } from '../../platform/our-name.ts';

export interface Output {
  /** Printed with `--json`. */
  json: unknown;
  /** With `--json`, each item of `json` goes on a line of its own. */
  jsonLines?: boolean;
  lines: string[];
  exitCode?: number;
}

/** Titles and addresses come from anywhere. In a terminal they must not move the cursor or turn the text. */
export function plainText(text: string): string {
  return text.replace(/[\t\r\n]+/g, ' ').replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '\ufffd');
}

/** What a program reads of us. Its advice names a command that works here. */
export function jsonText(value: unknown): string {
  const named = (key: string, each: unknown): unknown =>
    typeof each === 'string' && (key === 'hint' || key === 'advice') ? underOurName(each) : each;
  // JSON leaves these as they are, and some terminals obey them.
  return JSON.stringify(value, named).replace(/[\u007f-\u009f]/g, unicodeEscape);
}

export function print(output: Output, asJson: boolean): void {
  const items: unknown[] = output.jsonLines && Array.isArray(output.json) ? output.json : [output.json];
  const lines = asJson ? items.map(jsonText) : output.lines.map(lineUnderOurName).map(plainText);
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

export function printFailure(failure: Failure, asJson: boolean): void {
  if (asJson) process.stdout.write(`${jsonText({ status: 'error', ...failure })}\n`);
  else process.stderr.write(`${plainText(`${failure.message} ${underOurName(failure.hint)}`).trim()}\n`);
}

/** Rows as lines with their columns aligned. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.forEach((cell, index) => (widths[index] = Math.min(60, Math.max(widths[index] ?? 0, cell.length))));
  }
  return rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
