import { smallText } from '../../platform/small-text.ts';
import { pathOf } from './own-files.ts';
import type { SimpleCommand } from './simple-command.ts';

/** A longer line or file is data. Of a line the start is read, and of a file nothing. */
export const LONGEST_TEXT = 200_000;
const MOST_FILES = 50;
const MOST_VALUES = 50;
const LONGEST_VALUE = 4000;
const VARIABLE = /\$(?:\{(\w+|@)(?:\[@\])?\}|(\w+|@))/g;
/** What `sed` puts in, and what `awk` prints. */
const ADDED_TEXT = /^s(.)(?:\\.|(?!\1)[^\\]){0,300}\1((?:\\.|(?!\1)[^\\]){0,300})|\bprintf?\b([^}]{0,300})/;

/** What the commands so far have left behind: the folder, variables, functions and written files. */
export class ShellState {
  cwd: string;
  readonly variables = new Map<string, string[]>();
  readonly functions = new Map<string, string>();
  readonly #folders: string[] = [];
  readonly #written = new Map<string, string>();
  readonly #read = new Map<string, string | undefined>();
  readonly #repeated = new Set<string>();
  #textLeft = 2 * LONGEST_TEXT;

  constructor(cwd: string) {
    this.cwd = cwd;
  }

  /** Whether there is room to read this text as commands too. */
  takes(text: string): boolean {
    this.#textLeft -= text.length + 100;
    return this.#textLeft >= 0;
  }

  /** What a word becomes with the known variables filled in: one word for each turn of a loop. */
  expanded(word: string): string[] {
    if (!word.includes('$') || word.length > LONGEST_VALUE) return [word];
    const valuesOf = (name = ''): string[] => this.variables.get(name) ?? [];
    const counts = [...word.matchAll(VARIABLE)].map(([, braced, name]) => valuesOf(braced ?? name).length);
    return Array.from({ length: Math.min(MOST_VALUES, Math.max(1, ...counts)) }, (_, turn) =>
      word
        .replace(VARIABLE, (whole, braced?: string, name?: string) => {
          const values = valuesOf(braced ?? name);
          return values[turn] ?? values[0] ?? whole;
        })
        .slice(0, LONGEST_VALUE),
    );
  }

  assign(words: string[]): void {
    for (const word of words) {
      const [, name, value = ''] = /^(\w+)=(.*)/s.exec(word) ?? [];
      if (name) this.variables.set(name, [value]);
    }
  }

  passArguments(args: string[]): void {
    this.variables.set('@', args);
    args.slice(0, 9).forEach((word, index) => this.variables.set(String(index + 1), [word]));
  }

  changeFolder(program: string, args: string[]): void {
    if (program === 'popd') this.cwd = this.#folders.pop() ?? this.cwd;
    if (program === 'pushd') this.#folders.push(this.cwd);
    if (/^(?:cd|pushd|set-location)$/.test(program))
      this.cwd = pathOf(args.at(-1) ?? '~', this.cwd).slice(0, LONGEST_VALUE);
  }

  write(file: string, text: string): void {
    const path = pathOf(file, this.cwd);
    if (text) this.#written.set(path, `${this.#written.get(path) ?? ''}${text}\n`.slice(0, LONGEST_TEXT));
  }

  /** A file's text as the line will find it. Undefined for what is missing, large or no text. */
  textOf(file: string, cwd = this.cwd): string | undefined {
    const path = pathOf(file, cwd);
    if (this.#written.has(path)) return this.#written.get(path);
    if (!this.#read.has(path) && this.#read.size < MOST_FILES)
      this.#read.set(path, smallText(path, LONGEST_TEXT));
    return this.#read.get(path);
  }

  /** The text that a command prints, as far as it is its own words, its here-document or its files. */
  printedBy({ words: [program = '', ...rest], input, repeats }: SimpleCommand, cwd = this.cwd): string {
    const args = rest.filter((word) => !word.startsWith('-')).flatMap((word) => this.expanded(word));
    if (/^(?:echo|printf)$/.test(program)) {
      const text = args.join(' ').replaceAll('\\n', '\n');
      if (repeats) this.#repeated.add(text);
      return text;
    }
    const added = program === 'sed' || program === 'awk' ? ADDED_TEXT.exec(args[0] ?? '') : null;
    const template = added?.[2] ?? added?.[3] ?? '';
    if (template) this.#repeated.add(template.replaceAll('\\/', '/'));
    const readsFiles = /^(?:cat|head|tail|sort|uniq|cut|grep|awk|sed|jq)$/.test(program);
    const files = readsFiles ? args.map((file) => this.textOf(file, cwd) ?? '') : [];
    return input + [...files, template].filter(Boolean).join('\n');
  }

  /** Whether an address was printed in a loop, or for each line of some input. */
  isRepeated(url: string): boolean {
    return [...this.#repeated].some((text) => text.includes(url));
  }
}
