import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { SETTINGS } from '../../native-host/store/settings.ts';
import { ROOT } from '../rig/computer.ts';

const manual = readFileSync(join(ROOT, 'docs/commands.md'), 'utf8');
const commands = readdirSync(join(ROOT, 'native-host/entries/cli/commands'), { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .map((file) => file.slice(0, -'.ts'.length).replace(/[\\/]/g, ' '));

test('the manual names every command, and none that does not exist', () => {
  const named = [...manual.matchAll(/`strom ([a-z][^`]*)`/g)].map(([, words]) => `${words} `);
  expect(commands.filter((command) => !named.some((words) => words.startsWith(`${command} `)))).toEqual([]);
  expect(named.filter((words) => !commands.some((command) => words.startsWith(`${command} `)))).toEqual([]);
});

test('the manual names every setting', () => {
  expect(Object.keys(SETTINGS).filter((key) => !manual.includes(`| \`${key}\``))).toEqual([]);
});
