import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from '@commander-js/extra-typings';
import { expect, test } from 'vitest';
import { addCommands } from '../../native-host/entries/cli/program/command-tree.ts';
import { SETTINGS } from '../../native-host/store/settings.ts';
import { ROOT } from '../rig/computer.ts';

const manual = readFileSync(join(ROOT, 'docs/reference/commands.md'), 'utf8');
const program = new Command();
await addCommands(program, undefined, undefined);
/** `strom archives` is both a command and the first word of others. */
const namesUnder = (command) => [
  ...(command.commands.length === 0 || command.options.length > 0 ? [command.name()] : []),
  ...command.commands.flatMap(namesUnder).map((name) => `${command.name()} ${name}`),
];
const commands = program.commands.flatMap(namesUnder);

test('the manual names every command, and none that does not exist', () => {
  const named = [...manual.matchAll(/`strom ([a-z][^`]*)`/g)].map(([, words]) => `${words} `);
  expect(commands.filter((command) => !named.some((words) => words.startsWith(`${command} `)))).toEqual([]);
  expect(named.filter((words) => !commands.some((command) => words.startsWith(`${command} `)))).toEqual([]);
});

test('the manual names every setting', () => {
  expect(Object.keys(SETTINGS).filter((key) => !manual.includes(`| \`${key}\``))).toEqual([]);
});
