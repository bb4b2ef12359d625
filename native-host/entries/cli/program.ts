import { Command, CommanderError } from '@commander-js/extra-typings';
import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import { exitCodeOf, failureOf, systemCode, usageError } from '../../../protocol/errors.ts';
import { VERSION } from '../../../protocol/identity.ts';
import type { Define, Run } from './command.ts';
import { asCaller } from '../../research/caller.ts';
import { processFacts } from './context.ts';
import { plainText, print, printFailure } from './output.ts';

const COMMAND_FILES = import.meta.glob<Define>('./commands/**/*.ts', { import: 'default' });

const GROUPS: Record<string, string | undefined> = {
  agents: 'choose the agent that works for you',
  allow: 'give or take back a permission, or change a limit (the human only)',
  config: "read and change this computer's settings",
  media: 'save, add and look at scans',
  net: "check an address against the rules, and see the agent's requests",
  recordset: 'the books of a research',
  repo: 'the archives of a research',
  search: 'record what was searched, and with what result',
  task: 'the tasks of a research',
  web: 'fetch pages and search the web, within the rules',
  connection: 'the connections to search services',
};

function commandAt(parent: CommandUnknownOpts, [name, ...rest]: string[]): Command {
  if (name === undefined) return parent as Command;
  const child = parent.commands.find((each) => each.name() === name);
  return commandAt(child ?? parent.command(name).description(GROUPS[name] ?? ''), rest);
}

/** Loads only the commands under the first word, which keeps each call quick. */
async function defineCommands(program: CommandUnknownOpts, words: string[], run: Run): Promise<void> {
  const all = Object.entries(COMMAND_FILES).map(([file, load]) => ({
    path: file.slice('./commands/'.length, -'.ts'.length).split('/'),
    load,
  }));
  const first = words.find((word, index) => !word.startsWith('-') && words[index - 1] !== '--research');
  const wanted = all.filter(({ path }) => path[0] === first);
  for (const { path, load } of wanted.length > 0 ? wanted : all)
    (await load())(commandAt(program, path), run);
}

function asUsageError(error: CommanderError, program: CommandUnknownOpts, words: string[]): Error {
  const names = ['strom'];
  let command = program;
  for (const word of words) {
    const child = command.commands.find((each) => each.name() === word);
    if (child) names.push((command = child).name());
  }
  const said = error.message.replace(/^error: /, '').replace(/\.?\n/g, '. ');
  const message =
    error.code === 'commander.help'
      ? `Say what to do: ${command.commands.map((each) => each.name()).join(', ')}`
      : said.charAt(0).toUpperCase() + said.slice(1);
  return usageError(/[.?)]$/.test(message) ? message : `${message}.`, `See: ${names.join(' ')} --help`);
}

function printHelpAsJson(text: string): void {
  print({ json: text.trim() === VERSION ? { version: VERSION } : { help: text }, lines: [] }, true);
}

/** Runs one command line and returns its exit code. */
export async function runProgram(words: string[]): Promise<number> {
  // A reader such as `head` may leave before we have finished.
  process.stdout.on('error', (error) => {
    if (systemCode(error) !== 'EPIPE') throw error;
  });
  const asJson = words.includes('--json');
  const program = new Command('strom')
    .description("Keeps an AI agent inside the archives' rules, and saves the scans that it may save.")
    .version(VERSION)
    .option('--research <dir>', 'the folder of the research (default: found upward from here)')
    .option('--json', 'print only JSON')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({
      writeErr: () => undefined,
      ...(asJson && { writeOut: printHelpAsJson }),
    })
    .exitOverride();

  let exitCode = 0;
  const run: Run = async (work) => {
    const { json = false, research } = program.opts();
    // A program that reads our output gets no progress.
    const progress = (line: string): void => {
      if (process.stderr.isTTY && !json) process.stderr.write(`\r\x1b[K${plainText(line)}`);
    };
    const output = await asCaller({ ...processFacts(research), progress }, (caller) =>
      work(Object.assign(caller, { json })),
    ).finally(() => progress(''));
    if (output) print(output, json);
    exitCode = output?.exitCode ?? 0;
  };

  try {
    await defineCommands(program, words, run);
    await program.parseAsync(words.length > 0 ? words : ['--help'], { from: 'user' });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    const failure = failureOf(error instanceof CommanderError ? asUsageError(error, program, words) : error);
    printFailure(failure, asJson);
    return exitCodeOf(failure.code);
  }
}
