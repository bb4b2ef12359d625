import { Command } from '@commander-js/extra-typings';
import type { CommandUnknownOpts, Option } from '@commander-js/extra-typings';
import { addCommands } from '../../native-host/entries/cli/program/command-tree.ts';

function namesOf(command: CommandUnknownOpts): string[] {
  return command.parent ? [...namesOf(command.parent), command.name()] : [];
}

function optionWords(option: Option, value: unknown): string[] {
  const flag = option.long ?? option.flags;
  if (!option.required) return (option.negate ? value === false : value) ? [flag] : [];
  const values = [value ?? []].flat().map(String);
  if (option.variadic || values.length === 0) return values.flatMap((each) => valueWords(flag, each));
  return valueWords(flag, values.join(','));
}

function valueWords(flag: string, value: string): string[] {
  return value.startsWith('-') ? [`${flag}=${value}`] : [flag, value];
}

/** Undefined where the command needs more than the input has, or takes less. */
function wordsOf(command: CommandUnknownOpts, input: Record<string, unknown>): string[] | undefined {
  const { registeredArguments: places, options } = command;
  const takes = [...places.map((each) => each.name()), ...options.map((each) => each.attributeName())];
  if (Object.keys(input).some((key) => input[key] !== undefined && !takes.includes(key))) return undefined;
  if (places.some((each) => each.required && input[each.name()] === undefined)) return undefined;
  const values = places.flatMap((each) => input[each.name()] ?? []).map(String);
  const flags = options.flatMap((each) => optionWords(each, input[each.attributeName()]));
  const looksLikeFlag = values.some((value) => value.startsWith('-'));
  return [...namesOf(command), ...(looksLikeFlag ? [...flags, '--', ...values] : [...values, ...flags])];
}

/** The words after `strom` that make this call, if a command does. They are not yet quoted for a shell. */
export async function commandFor({ operation, input }): Promise<string[] | undefined> {
  const offers = await addCommands(new Command(), operation.split('.')[0], () => Promise.resolve());
  for (const { command, load, flags } of offers) {
    const words = (await load()).default.name === operation && wordsOf(command, { ...flags, ...input });
    if (words) return words;
  }
  return undefined;
}
