import type { SimpleCommand } from './simple-command.ts';

export type Dialect = 'posix' | 'powershell';

/** Bare words, in commands that follow each other or feed a program which only shortens their output. */
const BARE_WORDS = /^[\w ./:=,@%+~*-]*$/;
const BETWEEN_COMMANDS = /&&|;|(?: 2>&1)? \| (?=(?:head|tail|wc|sort|grep)\b)/;
const COMPOUND = /\b(?:do|then)\b/;

/** The commands of a line, nested ones included. A parser is loaded only for a line that has grammar. */
export async function simpleCommands(line: string, dialect: Dialect): Promise<SimpleCommand[]> {
  if (dialect === 'powershell') return (await import('./powershell-commands.ts')).powershellCommands(line);
  const parts = line.split(BETWEEN_COMMANDS);
  if (COMPOUND.test(line) || !parts.every((part) => BARE_WORDS.test(part)))
    return (await import('./bash-commands.ts')).bashCommands(line);
  return parts.map((part) => ({ words: part.split(' ').filter(Boolean), writes: [], input: '' }));
}
