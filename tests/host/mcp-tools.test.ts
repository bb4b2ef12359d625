import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { serveMcp } from '../../native-host/entries/mcp/server.ts';
import { TOOLS } from '../../native-host/entries/mcp/tools.ts';
import { ADVISABLE } from '../../policy/advice.ts';
import { ROOT } from '../rig/computer.ts';
import { filedResearch } from '../rig/filed-research.ts';

/** The official client on a server in this process, as an unattended agent. A stdio transport works both ways. */
async function served({ computer }, env = {}) {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const io = {
    env: { ...computer.env, STROM_NONINTERACTIVE: '1', ...env },
    cwd: computer.cwd,
    stdin,
    stdout,
  };
  const serving = serveMcp(io, undefined);
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioServerTransport(stdout, stdin));
  onTestFinished(() => (stdin.end().resume(), serving));
  const call = async (name, input = {}) =>
    JSON.parse((await client.callTool({ name, arguments: input })).content[0].text);
  return { call, tools: (await client.listTools()).tools };
}

test('the manual lists every tool with its command', () => {
  const manual = readFileSync(join(ROOT, 'docs/reference/mcp.md'), 'utf8');
  const rows = [...manual.matchAll(/^\| `(\w+)` +\| `([^`]+)`/gm)].map(([, name, command]) => [
    name,
    command,
  ]);
  expect(rows).toEqual(TOOLS.map(({ name, command }) => [name, command]));
});

test("every command that may be advised has a tool, unless it is the human's business", () => {
  const ofTheComputer =
    /^(?:agents|config|doctor|help|init|mcp|resume|run|setup|verify|web\.config|web\.connection)\b/;
  const lacking = ADVISABLE.filter(
    (name) => !ofTheComputer.test(name) && !TOOLS.some(({ operation }) => operation.name === name),
  );
  expect(lacking).toEqual([
    'allow.host',
    'archives.add',
    'archives.list',
    'changes.keep',
    'media.add',
    'media.confirm',
    'waiting.list',
  ]);
});

test('each tool has a short description, and says what it may do', async () => {
  const { tools } = await served(await filedResearch());
  for (const { name, description } of tools) expect(description.length, name).toBeLessThan(400);
  const hints = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]));
  expect(hints).toMatchObject({
    view: { readOnlyHint: true, destructiveHint: false, openWorldHint: false },
    check: { readOnlyHint: true, destructiveHint: false, openWorldHint: true },
    download: { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
    task_remove: { readOnlyHint: false, destructiveHint: true, openWorldHint: false },
  });
});

test('the tools that read answer as their commands do, and change nothing', async () => {
  const bench = await filedResearch();
  await bench.save(14);
  await bench.asAgent('repo', 'add', 'Parish', '--url', 'parish.example');
  await bench.asAgent('task', 'add', 'Find Anna', '--where', 'B1');
  await bench.asAgent('search', 'add', 'Anna', '--result', 'negative', '--task', 'T1', '--images', 'B1:14');
  await bench.asAgent('recordset', 'mark', 'B1:14', '--year', '1797');
  await bench.asAgent('task', 'set', 'T1', '--what', 'Find Anna Nová');
  const { call } = await served(bench);
  const before = { ...(await bench.asAgent('export')), exported: '' };
  for (const [tool, input, line] of [
    ['guide', {}, 'guide'],
    ['tasks', { state: 'open' }, 'task list --state open'],
    ['task_show', { task: 'T1' }, 'task show T1'],
    ['searches', { recordset: 'B1' }, 'search list --recordset B1'],
    ['changes', { limit: 1 }, 'changes --limit 1'],
    ['repos', {}, 'repo list'],
    ['recordsets', {}, 'recordset list'],
    ['marks', { id: 'B1' }, 'recordset marks B1'],
    ['images', { book: 'B1' }, 'media list B1'],
    ['cite', { image: 'B1:14', language: 'de' }, 'cite B1:14 --language de'],
    ['archive', { host: 'mza.cz' }, 'archives mza.cz'],
  ]) {
    const answer = await call(tool, input);
    expect(answer, tool).toEqual(await bench.asAgent(...line.split(' ')));
    expect(answer, tool).not.toEqual([]);
    expect(answer, tool).not.toHaveProperty('status');
  }
  expect({ ...(await bench.asAgent('export')), exported: '' }).toEqual(before);
});

test('an agent mends its own records by tools, and none of the human', async () => {
  const bench = await filedResearch();
  await bench.save(14);
  await bench.asHuman('task', 'add', 'Find Anna');
  await bench.asHuman('search', 'add', 'Anna', '--result', 'negative');
  const { call } = await served(bench);
  await call('task', { what: 'Find Josef' });
  await call('searched', { query: 'Josef', result: 'negative', task: 'T2' });
  await call('repo', { name: 'Parish', url: 'parish.example' });
  await call('withdraw', { images: 'B1:14' });
  await call('wait', { task: 'T2', images: 'B1:15' });
  for (const [tool, input, answer] of [
    ['wake', { task: 'T2' }, { state: 'open' }],
    ['task_set', { task: 'T2', where: 'B1' }, { where: ['B0001'] }],
    ['done', { task: 'T2' }, { state: 'done' }],
    ['task_reopen', { task: 'T2' }, { id: 'T0002', change: expect.any(String) }],
    ['search_set', { search: 'Q2', result: 'partial' }, { result: 'partial' }],
    ['search_remove', { search: 'Q2' }, { id: 'Q0002' }],
    ['undo', {}, { action: 'remove', subject: 'Q0002' }],
    ['task_remove', { task: 'T2' }, { id: 'T0002' }],
    ['search_reopen', { search: 'Q2' }, { task: { what: 'Search again: Josef' } }],
    ['repo_set', { id: 'R1', name: 'Fara' }, { name: 'Fara' }],
    ['restore', { images: 'B1:14' }, { restored: ['B0001:14'] }],
    ['folio', { image: 'B1:14', folio: 28 }, { folio: '28' }],
    ['mark', { image: 'B1:14', year: 1797 }, { marks: [{ year: 1797 }] }],
    ['next', { id: 'B1', year: 1797 }, { outcome: 'found', next: [{ tool: 'view' }, { tool: 'searched' }] }],
    ['unmark', { image: 'B1:14' }, { removed: [{ year: 1797 }] }],
    ['recordset_remove', { id: 'B2' }, { id: 'B0002' }],
    ['inbox', {}, { taken: [] }],
    ['task_set', { task: 'T1', what: 'Rest' }, { code: 'needs-human' }],
    ['task_remove', { task: 'T1' }, { code: 'needs-human' }],
    ['search_set', { search: 'Q1', result: 'found' }, { code: 'needs-human' }],
    ['search_remove', { search: 'Q1' }, { code: 'needs-human' }],
  ])
    expect(await call(tool, input), tool).toMatchObject(answer);
});

test('in a run, asking for a permission gives none, and leaves the question for the human', async () => {
  const bench = await filedResearch();
  await bench.asHuman('task', 'add', 'Find Anna');
  const { call } = await served(bench, { STROM_TASK: 'T0001' });
  expect(await call('permission', { host: 'mza.cz', way: 'browser' })).toMatchObject({
    code: 'needs-human',
    next: [{ tool: 'wait' }],
  });
  expect((await call('archive', { host: 'mza.cz' })).permission).toBeNull();
  expect(await call('tasks', { state: 'waiting' })).toMatchObject([
    { wait: { on: 'strom allow archive mza.cz --way browser' } },
  ]);
});
