import type { Command, CommandUnknownOpts } from '@commander-js/extra-typings';
import type * as z from 'zod';
import type { Advice } from '../../../policy/advice.ts';
import type { Operation } from '../../operations/operation.ts';
import type { Caller } from '../../research/caller.ts';
import type { Output } from '../output.ts';
import type { Terminal } from './terminal.ts';

/** Does a command's work and prints what it returns. A command that prints by itself returns nothing. */
export type RunCommand = (
  work: (caller: Caller, terminal: Terminal) => Output | undefined | Promise<Output | undefined>,
) => Promise<void>;

export type LoadOperation<Input extends z.ZodObject = z.ZodObject, Result = unknown> = () => Promise<{
  default: Operation<Input, Result>;
}>;

/** What a list of commands is written with. An operation is loaded only when its command runs. */
export interface Cli {
  run: RunCommand;
  /** Makes a command the way to an operation. Its arguments and options, by their names, are the input. */
  perform: <Input extends z.ZodObject, Result>(
    command: CommandUnknownOpts,
    load: LoadOperation<Input, Result>,
    words: (result: Result, input: z.input<Input>) => Advice[] | Output,
  ) => void;
  /** The same for a command with an action of its own, which runs the operation by what this returns. */
  offer: <Input extends z.ZodObject, Result>(
    command: CommandUnknownOpts,
    load: LoadOperation<Input, Result>,
    /** What picks this operation, where the command does more than one thing. */
    flags?: Record<string, true>,
  ) => (caller: Caller, input: z.input<Input>) => Promise<Result>;
}

/** The default export of a file in `commands/`: the commands that begin with the file's name. */
export type CommandList = (first: Command, cli: Cli) => unknown;
