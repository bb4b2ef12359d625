import type { Command } from '@commander-js/extra-typings';
import type { Context } from './context.ts';
import type { Output } from './output.ts';

/** Does a command's work and prints what it returns. A command that prints by itself returns nothing. */
export type Run = (
  work: (context: Context) => Output | undefined | Promise<Output | undefined>,
) => Promise<void>;

/** The default export of a file in `commands/`. The file's path is the command's name. */
export type Define = (command: Command, run: Run) => unknown;
