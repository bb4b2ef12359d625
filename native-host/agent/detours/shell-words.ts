/** One command of a shell line, as far as its text shows it. Nothing is expanded. */
export interface SimpleCommand {
  words: string[];
  /** The files that its output is redirected to. */
  writes: string[];
  /** Its here-document. */
  input: string;
}

export type Dialect = 'posix' | 'powershell';

const SUBSTITUTION = /\$\(([^()]{1,4000})\)|`([^`]{1,4000})`/g;

function token(dialect: Dialect): RegExp {
  const word =
    dialect === 'posix'
      ? String.raw`(?:[^\s;&|()<>'"\\\x60]+|'[^']*'?|"(?:[^"\\]+|\\[^])*"?|\\[^]?)+`
      : String.raw`(?:[^\s;&|(){}<>'"]+|'[^']*'?|"[^"]*"?)+`;
  return new RegExp(
    String.raw`[^\S\n]+|\\\n|#.*|(?<here><<-?(?!<))|(?<write>\d?&?>[>|]?&?)|<+|(?<word>${word})|(?<end>[^])`,
    'y',
  );
}

function unquoted(word: string, dialect: Dialect): string {
  if (dialect === 'powershell') return word.replace(/'([^']*)'?|"([^"]*)"?/g, '$1$2');
  return word.replace(
    /\$?'([^']*)'?|"((?:[^"\\]+|\\[^])*)"?|\\([^]?)/g,
    (_, single?: string, double?: string, escaped?: string) =>
      single ?? double?.replace(/\\(["\\$`])/g, '$1') ?? (escaped === '\n' ? '' : (escaped ?? '')),
  );
}

/** The commands of a line, those inside `$(…)` included. It reads what people write, not every shell's grammar. */
export function simpleCommands(line: string, dialect: Dialect): SimpleCommand[] {
  const fresh = (): SimpleCommand => ({ words: [], writes: [], input: '' });
  let command = fresh();
  const commands = [command];
  const hereDocuments: { command: SimpleCommand; end: string }[] = [];
  let expects: 'word' | 'file' | 'delimiter' = 'word';
  const next = token(dialect);

  for (let found = next.exec(line); found; found = next.exec(line)) {
    const { here, write, word, end } = found.groups ?? {};
    if (here ?? write) expects = here ? 'delimiter' : 'file';
    if (word) {
      const text = unquoted(word, dialect);
      if (expects === 'delimiter') hereDocuments.push({ command, end: text });
      else (expects === 'file' ? command.writes : command.words).push(text);
      expects = 'word';
      const inner = word.includes('"') && !word.startsWith("'") ? [...word.matchAll(SUBSTITUTION)] : [];
      for (const [, dollar, ticks] of inner) commands.push(...simpleCommands(dollar ?? ticks ?? '', dialect));
    }
    if (end === '\n') {
      for (const document of hereDocuments.splice(0)) {
        const closing = new RegExp(`^\\t*${document.end.replace(/\W/g, '\\$&')}\\r?$`, 'gm');
        closing.lastIndex = next.lastIndex;
        const stop = closing.exec(line) ? closing.lastIndex : line.length;
        document.command.input = line.slice(next.lastIndex, stop);
        next.lastIndex = stop;
      }
    }
    if (end) commands.push((command = fresh()));
  }
  return commands.filter(({ words, writes }) => words.length + writes.length > 0);
}
