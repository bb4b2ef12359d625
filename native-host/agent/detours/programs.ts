import { simpleCommands } from './shell-words.ts';
import type { Dialect, SimpleCommand } from './shell-words.ts';

/** A program that a shell line starts. One that starts another, such as `sudo`, is listed before it. */
export interface StartedProgram extends Omit<SimpleCommand, 'words'> {
  /** Its bare name in lower case. Empty for an assignment. */
  program: string;
  args: string[];
}

const DEEPEST_NESTING = 8;

const KEYWORDS = /^(?:do|then|else|elif|if|while|until|!|\{|\$\w+|=)$/;
const ASSIGNMENT = /^(?:\$env:)?[a-z_]\w*=/i;
/** Each runs the rest of its line. */
const WRAPPERS =
  /^(?:env|sudo|doas|time|timeout|nohup|nice|setsid|stdbuf|command|exec|xargs|parallel|watch|npx|bunx|uvx|pnpx|unbuffer|winpty|torsocks|proxychains4?|busybox|start-process)$/;
const WRAPPER_OPTION_WITH_VALUE = /^(?:-[uInPgCks]|--unset|--user)$/;
/** Each runs a text as a line of its own. */
const SHELLS = /^(?:(?:ba|z|da|k|fi)?sh|eval|script|su|pwsh|powershell|cmd|iex|invoke-expression)$/;

const INTERPRETERS = /^(?:python[\d.]*|py|uv|node|deno|bun|tsx|ruby|perl|php|rscript|osascript)$/;

function bareName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1);
  return name.toLowerCase().replace(/\.(?:exe|cmd|bat)$/, '');
}

function wrapped(args: string[]): string[] {
  const start = args.findIndex(
    (word, index) =>
      !/^(?:-|\d+(?:\.\d+)?[smhd]?$)/.test(word) && !WRAPPER_OPTION_WITH_VALUE.test(args[index - 1] ?? ''),
  );
  return start === -1 ? [] : args.slice(start);
}

function startedBy(command: SimpleCommand, dialect: Dialect, depth: number): StartedProgram[] {
  const { words, writes, input } = command;
  const first = words.findIndex((word) => !KEYWORDS.test(word) && !ASSIGNMENT.test(word));
  const lead = { program: '', args: first === -1 ? words : words.slice(0, first), writes, input };
  if (first === -1) return [lead];

  const program = bareName(words[first] ?? '');
  const args = words.slice(first + 1);
  const started = [
    { ...lead, writes: [] },
    { program, args, writes, input },
  ];
  if (depth >= DEEPEST_NESTING) return started;
  if (WRAPPERS.test(program))
    return [...started, ...startedBy({ words: wrapped(args), writes: [], input }, dialect, depth + 1)];
  if (!SHELLS.test(program)) return started;

  const inner = /^(?:pwsh|powershell|cmd)$/.test(program) ? 'powershell' : dialect;
  const rest = args.slice(
    Math.max(
      0,
      args.findIndex((word) => !/^(?:-|\/[ck]$|\/dev\/null$)/i.test(word)),
    ),
  );
  return [...started, ...programsIn(`${rest.join(' ')}\n${input}`, inner, depth + 1)];
}

export function programsIn(line: string, dialect: Dialect, depth = 0): StartedProgram[] {
  return simpleCommands(line, dialect).flatMap((command) => startedBy(command, dialect, depth));
}

/** The code that an interpreter is given on its line or as a here-document. */
export function inlineCode({ program, args, input }: StartedProgram): string {
  return INTERPRETERS.test(program) ? `${args.join(' ')}\n${input}` : '';
}
