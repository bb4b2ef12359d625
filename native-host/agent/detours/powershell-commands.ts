import type { SimpleCommand } from './simple-command.ts';

const SUBSTITUTION = /\$\(([^()]{1,4000})\)/g;
const TOKEN =
  /[^\S\n]+|`\r?\n|#.*|(?<write>\d?&?>>?&?)|<+|(?<word>@'[^]*?(?:\n'@|$)|(?:[^\s;&|(){}<>'"]+|'[^']*'?|"[^"]*"?)+)|(?<end>[^])/g;

/** The commands of a line of PowerShell. It reads what people write, not the whole grammar. */
export function powershellCommands(line: string): SimpleCommand[] {
  let command: SimpleCommand = { words: [], writes: [], input: '' };
  const commands = [command];
  let expectsFile = false;
  for (const { groups: { write, word, end } = {} } of line.matchAll(TOKEN)) {
    if (write) expectsFile = true;
    if (word) {
      (expectsFile ? command.writes : command.words).push(word.replace(/'([^']*)'?|"([^"]*)"?/g, '$1$2'));
      expectsFile = false;
      if (word.startsWith('"'))
        for (const [, inner = ''] of word.matchAll(SUBSTITUTION)) commands.push(...powershellCommands(inner));
    }
    if (end) commands.push((command = { words: [], writes: [], input: '' }));
  }
  // Variables and pipes are not followed here, so any word of the line may reach any command.
  const fedBy = [{ words: ['echo', line], writes: [], input: '' }];
  return commands
    .filter(({ words, writes }) => words.length + writes.length > 0)
    .map((each) => ({ ...each, fedBy }));
}
