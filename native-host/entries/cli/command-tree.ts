import { basename } from 'node:path';
import type { Command, CommandUnknownOpts } from '@commander-js/extra-typings';
import type * as z from 'zod';
import { runOperation } from '../../operations/operation.ts';
import type { Operation } from '../../operations/operation.ts';
import type { Caller } from '../../research/caller.ts';
import type { Output } from '../output.ts';
import type { Terminal } from './terminal.ts';

/** Does a command's work and prints what it returns. A command that prints by itself returns nothing. */
export type RunCommand = (
  work: (caller: Caller, terminal: Terminal) => Output | undefined | Promise<Output | undefined>,
) => Promise<void>;

type Load<Input extends z.ZodObject = z.ZodObject, Result = unknown> = () => Promise<{
  default: Operation<Input, Result>;
}>;

/** What a list of commands is written with. An operation is loaded only when its command runs. */
export interface Cli {
  run: RunCommand;
  /** Makes a command the way to an operation. Its arguments and options, by their names, are the input. */
  perform: <Input extends z.ZodObject, Result>(
    command: CommandUnknownOpts,
    load: Load<Input, Result>,
    words: (result: Result, input: z.input<Input>) => string[] | Output,
  ) => void;
  /** The same for a command with an action of its own, which runs the operation by what this returns. */
  offer: <Input extends z.ZodObject, Result>(
    command: CommandUnknownOpts,
    load: Load<Input, Result>,
    flags?: Offer['flags'],
  ) => (caller: Caller, input: z.input<Input>) => Promise<Result>;
}

/** The default export of a file in `commands/`: the commands that begin with the file's name. */
export type CommandList = (first: Command, cli: Cli) => unknown;

export interface Offer {
  command: CommandUnknownOpts;
  load: Load;
  /** What picks this operation, where the command does more than one thing. */
  flags?: Record<string, true> | undefined;
}

const LISTS = import.meta.glob<CommandList>('./commands/*.ts', { import: 'default' });

function inputOf(command: CommandUnknownOpts): Record<string, unknown> {
  const given = command.registeredArguments.map((each, index): [string, unknown] => [
    each.name(),
    command.processedArgs[index],
  ]);
  return { ...Object.fromEntries(given), ...command.opts() };
}

/** Adds only the commands under the first word, which keeps each call quick. With no such word it adds all. */
export async function addCommands(
  program: CommandUnknownOpts,
  first: string | undefined,
  run: RunCommand,
): Promise<Offer[]> {
  const offers: Offer[] = [];
  const offer: Cli['offer'] = (command, load, flags) => {
    offers.push({ command, load, flags });
    return async (caller, input) => runOperation((await load()).default, caller, input);
  };
  const perform: Cli['perform'] = (command, load, words) => {
    const call = offer(command, load);
    command.action(() =>
      run(async (caller) => {
        // The operation checks it.
        const input = inputOf(command) as Parameters<typeof call>[1];
        const json = await call(caller, input);
        const output = words(json, input);
        return Array.isArray(output) ? { json, lines: output } : output;
      }),
    );
  };

  const all = Object.entries(LISTS).map(([file, load]) => ({ word: basename(file, '.ts'), load }));
  const wanted = all.filter(({ word }) => word === first);
  for (const { word, load } of wanted.length > 0 ? wanted : all)
    (await load())(program.command(word), { run, perform, offer });
  return offers;
}
