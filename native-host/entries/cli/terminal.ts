import type { Advice } from '../../../policy/advice.ts';
import { wordedHere } from '../../platform/our-name.ts';
import type { Failure } from '../../../protocol/errors.ts';
import { plainText } from '../../platform/plain-text.ts';
import { jsonText } from '../output.ts';
import type { Output } from '../output.ts';
import type { ProgramIo } from '../program-io.ts';

/** A command's streams, with the options that every command has. */
export interface Terminal extends ProgramIo {
  json: boolean;
  /** As given with `--research`. */
  research: string | undefined;
  /** The human reads along and can answer a menu. */
  interactive: boolean;
  /** Prints lines before the command's own output. */
  say: (...lines: Advice[]) => void;
}

export function print({ stdout, env }: ProgramIo, output: Output, asJson: boolean): void {
  const items: unknown[] = output.jsonLines && Array.isArray(output.json) ? output.json : [output.json];
  const lines = asJson
    ? items.map((item) => jsonText(item, env))
    : output.lines.map((line) => plainText(wordedHere(line, env)));
  stdout.write(lines.map((line) => `${line}\n`).join(''));
}

export function printFailure(io: ProgramIo, failure: Failure, asJson: boolean): void {
  if (asJson) print(io, { json: { status: 'error', ...failure }, lines: [] }, true);
  else io.stderr.write(`${plainText(`${failure.message} ${wordedHere(failure.hint, io.env)}`).trim()}\n`);
}
