import { basename } from 'node:path';
import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import { runOperation } from '../../../operations/operation.ts';
import type { Cli, CommandList, LoadOperation, RunCommand } from '../command-list.ts';

/** A command that leads to an operation. */
interface Offer {
  command: CommandUnknownOpts;
  load: LoadOperation;
  flags?: Record<string, true> | undefined;
}

const LISTS = import.meta.glob<CommandList>('../commands/*.ts', { import: 'default' });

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
