import { namesIn } from './names.ts';
import type { ShellState } from './shell-state.ts';
import type { SimpleCommand } from './simple-command.ts';
import { simpleCommands } from './simple-commands.ts';
import type { Dialect } from './simple-commands.ts';

/** A program that a shell line starts. One that starts another, such as `sudo`, is listed before it. */
export interface StartedProgram extends Omit<SimpleCommand, 'words'> {
  /** Its bare name in lower case. Empty for an assignment. */
  program: string;
  args: string[];
  cwd: string;
  /** What an interpreter runs: from its line, its input or a script's file. */
  code?: string;
  /** All that it does is listed after it. */
  delegates?: boolean;
}

const DEEPEST_NESTING = 8;

const ASSIGNMENT = /^(?:\$env:)?[a-z_]\w*=|^(?:\$\w+|=)$/i;
/** Each runs the rest of its line. */
const WRAPPERS = namesIn(
  'env sudo doas time timeout nohup nice setsid stdbuf command exec xargs parallel watch npx bunx uvx pnpx unbuffer winpty torsocks proxychains proxychains4 busybox',
);
const RUNNERS = namesIn('uv poetry pipenv pipx');
const WRAPPER_OPTION_WITH_VALUE = /^(?:-[auInPgCks]|--arg-file|--unset|--user|--with)$/;
/** Each runs a text as a line of its own. */
const SHELLS = namesIn(
  'sh bash zsh dash ksh fish source . eval script su pwsh powershell cmd iex invoke-expression',
);
const TERMINALS = namesIn('tmux screen ssh xterm gnome-terminal konsole');
const INTERPRETERS = /^(?:python[\d.]*|py|node|deno|bun|tsx|ruby|perl|php|rscript|osascript|go|duckdb)$/;
const CODE_FOLLOWS = /^(?:-[a-z]{0,3}[ceE]|-[pr]|--eval|--print|eval)$/;

function bareName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1);
  return name.toLowerCase().replace(/\.(?:exe|cmd|bat)$|(?<=^strom)\.[jt]s$/, '');
}

/** The command that a program such as `sudo`, `uv run` or `python -m` starts. */
function wrappedBy(program: string, args: string[], state: ShellState): string[] | undefined {
  if (args[0] === '-m' && INTERPRETERS.test(program)) {
    const [, name = '', ...rest] = args;
    const files = ['.py', '/__main__.py'].map((end) => `./${name.replaceAll('.', '/')}${end}`);
    return [files.find((file) => state.textOf(file) !== undefined) ?? name, ...rest];
  }
  if (INTERPRETERS.test(program) && bareName(args[0] ?? '') === 'strom') return args;
  const isRunner = RUNNERS.has(program) && args[0] === 'run';
  if (!isRunner && !WRAPPERS.has(program)) return undefined;
  const start = args.findIndex(
    (word, index) =>
      !(isRunner && index === 0) &&
      !/^(?:-|\d+(?:\.\d+)?[smhd]?$)/.test(word) &&
      !WRAPPER_OPTION_WITH_VALUE.test(args[index - 1] ?? ''),
  );
  return start === -1 ? [] : args.slice(start);
}

interface Reading {
  dialect: Dialect;
  state: ShellState;
  depth: number;
}

/** What a program runs beyond its own work: lines of a shell, or an interpreter's code. */
interface Script {
  lines?: string;
  code?: string;
  args?: string[];
}

function scriptOf(name: string, started: StartedProgram, state: ShellState): Script {
  const { program, args, input, fedBy = [] } = started;
  if (state.functions.has(name)) return { lines: state.functions.get(name), args };
  if (TERMINALS.has(program)) return { lines: args.filter((word) => word.includes(' ')).join('\n') };
  const isShell = SHELLS.has(program);
  if (!isShell && !INTERPRETERS.test(program)) {
    const text = /[/\\]|\.py$/.test(name) && !program.startsWith('strom') ? state.textOf(name) : undefined;
    const isLines = /^#!.*sh\b/.test(text ?? '') || program.endsWith('.sh');
    return isLines ? { lines: text, args } : { code: text };
  }

  if (args[0] === (isShell ? '-n' : '--check')) return { lines: '' };
  const at = args.findIndex((word) => !/^(?:-.|\/[ck]$|\/dev\/null$|run$)/i.test(word));
  const [first = '-', ...rest] = at === -1 ? [] : args.slice(at);
  const isInline = isShell ? /^-[a-z]*c$/.test(args[at - 1] ?? '') : CODE_FOLLOWS.test(args[at - 1] ?? '');
  const stdin = (): string => [input, ...fedBy.map((each) => state.printedBy(each))].join('\n');
  const text = first === '-' ? stdin() : isInline ? undefined : state.textOf(first);
  if (!isShell) return { code: text ?? `${args.join(' ')}\n${input}` };
  if (text !== undefined) return { lines: text, args: rest };
  if (isInline && program.endsWith('sh')) return { lines: first, args: rest.slice(1) };
  return { lines: `${[first, ...rest].join(' ')}\n${input}` };
}

async function startedBy(command: SimpleCommand, reading: Reading): Promise<StartedProgram[]> {
  const { state, depth } = reading;
  const { words, ...rest } = command;
  const first = words.findIndex((word) => !ASSIGNMENT.test(word));
  const lead = { ...rest, cwd: state.cwd, program: '', args: first === -1 ? words : words.slice(0, first) };
  state.assign(/^(?:export|local|declare|readonly)$/.test(words[0] ?? '') ? words : lead.args);
  if (first === -1) return [lead];

  const [name = '', ...args] = words.slice(first);
  const program = bareName(name);
  const own: StartedProgram = { ...lead, program, args };
  const started = first === 0 ? [own] : [{ ...lead, writes: [] }, own];
  state.changeFolder(program, args);
  for (const file of program === 'tee' ? args : [...own.writes, ...(own.printsTo ?? [])])
    state.write(file, [command, ...(own.fedBy ?? [])].map((each) => state.printedBy(each)).join(''));
  if (depth >= DEEPEST_NESTING) return started;

  const deeper = { ...reading, depth: depth + 1 };
  const wrapped = wrappedBy(program, args, state);
  if (wrapped) {
    own.delegates = true;
    const repeats = own.repeats === true || /^(?:xargs|parallel|watch)$/.test(program);
    const options = args.slice(0, args.length - wrapped.length);
    const lists = options.filter((_, index) => /^(?:-a|--arg-file)$/.test(options[index - 1] ?? ''));
    const fedBy = [...(own.fedBy ?? []), { words: ['cat', ...lists], writes: [], input: '' }];
    return [
      ...started,
      ...(await startedBy({ ...rest, words: wrapped, writes: [], repeats, fedBy }, deeper)),
    ];
  }
  const script = scriptOf(name, own, state);
  own.code = script.code;
  if (script.lines === undefined || !state.takes(script.lines)) return started;

  own.delegates = !TERMINALS.has(program);
  if (script.args) state.passArguments(script.args);
  const dialect = /^(?:pwsh|powershell|cmd)$/.test(program) ? 'powershell' : reading.dialect;
  const inner = await programsIn(script.lines, { ...deeper, dialect });
  if (program.endsWith('sh')) state.cwd = own.cwd;
  return started.concat(
    inner.map((each) => ({
      ...each,
      repeats: each.repeats === true || own.repeats,
      fedBy: each.fedBy?.length ? each.fedBy : own.fedBy,
    })),
  );
}

export async function programsIn(line: string, reading: Reading): Promise<StartedProgram[]> {
  const { state, dialect } = reading;
  const started: StartedProgram[][] = [];
  for (const command of await simpleCommands(line, dialect)) {
    const [words = [], writes = []] = [command.words, command.writes].map((list) =>
      list.flatMap((word) => state.expanded(word)),
    );
    if (command.variable) state.variables.set(command.variable, words);
    else if (command.defines) state.functions.set(command.defines, command.input);
    else started.push(await startedBy({ ...command, words, writes }, reading));
  }
  return started.flat();
}
