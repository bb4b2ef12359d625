import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import Libsql from 'libsql';
import sharp from 'sharp';
import { describe, test } from 'vitest';
import { Machine, MACHINE_FILE } from '../../native-host/store/machine.ts';
import { start, STROM } from '../rig/computer.ts';
import { before, CHROME, recorded, runHook } from '../rig/hook-events.ts';
import { inProcessComputer } from '../rig/in-process.ts';

const OPEN = before('WebFetch', { url: 'https://www.portafontium.eu/register/1' });
const CLOSED = 'https://www.familysearch.org/ark:/1';

const it = test.extend({
  // eslint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern
  computer: async ({}, use) => {
    const computer = inProcessComputer();
    await use(computer);
    computer.remove();
  },
});

function sqlite(path, sql) {
  const database = new Libsql(path);
  database.exec(sql);
  return database;
}

it('of 20 hooks started at once on a new store, those that fit in 30 s get distinct slots', async ({
  computer,
  expect,
}) => {
  const runs = Array.from({ length: 20 }, (_, n) =>
    computer.spawn(['hook'], {
      input: JSON.stringify({ ...OPEN, cwd: computer.cwd, tool_use_id: `use ${n}` }),
    }),
  );
  const ended = [];
  for (const run of runs) run.then((result) => ended.push(result));
  await Promise.race(runs);
  const machine = new Machine(computer.home);
  const slots = () => machine.db.all('SELECT at, state FROM ledger ORDER BY id');
  const refused = () => ended.filter(({ stdout }) => stdout !== '');
  await expect.poll(() => refused().length + slots().length, { timeout: 50_000 }).toBe(20);
  const [booked, answers] = [
    slots(),
    refused().map(({ json }) => json.hookSpecificOutput.permissionDecisionReason),
  ];
  const latest = machine.now() + 30_000;
  machine.db.close();
  // The others are asleep until their slots, which the ledger shows.
  for (const run of runs) run.child.kill();
  await Promise.all(runs);

  expect(answers.filter((reason) => !reason.startsWith('strom (busy)'))).toEqual([]);
  expect(booked.length).toBeGreaterThanOrEqual(4);
  expect(booked.at(-1).at).toBeLessThanOrEqual(latest);
  // A request that left late moves its own slot, and the next one's only when that leaves.
  const gaps = booked
    .slice(1)
    .flatMap(({ at, state }, index) => (state === booked[index].state ? at - booked[index].at : []));
  expect(gaps.length).toBeGreaterThanOrEqual(booked.length - 2);
  expect(Math.min(...gaps)).toBeGreaterThan(9900);
});

it("the agent's other work opens no store", async ({ computer, expect }) => {
  const events = [
    before('Bash', { command: 'ls' }),
    before('Write', { file_path: 'a.txt' }),
    before('Read', {}),
    recorded('SessionStart'),
    recorded('PermissionRequest.ask'),
  ];
  for (const event of events) expect(await runHook(computer, event)).toEqual({ decision: 'pass' });
  expect(() => readFileSync(join(computer.home, MACHINE_FILE))).toThrow('ENOENT');
});

it('compiled code that is cut, garbled or of another build changes no verdict, and is replaced', async ({
  computer,
  expect,
}) => {
  const refusal = () => runHook(computer, before('WebFetch', { url: CLOSED }));
  mkdirSync(computer.home);
  const first = await refusal();
  expect(first.code).toBe('forbidden');
  const folder = join(computer.home, 'compiled');
  const names = readdirSync(folder).sort();
  const [guard, hook, runtime] = names.map((name) => join(folder, name));
  truncateSync(guard, 5000);
  writeFileSync(hook, 'no code');
  renameSync(runtime, runtime.replace(/.{8}\.js/, 'earlier0.js'));
  expect(await refusal()).toEqual(first);
  expect(readdirSync(folder).sort()).toEqual(names);
  const stored = () => [guard, hook].map((file) => statSync(file).ino);
  const replaced = stored();
  expect([statSync(guard).size, statSync(hook).size].every((size) => size > 5000)).toBe(true);
  expect([await refusal(), stored()]).toEqual([first, replaced]);

  // Another V8 rejects the code, as after an update of Node. What replaces it is whole again.
  const whole = statSync(guard).size;
  const foreign = readFileSync(guard);
  for (const copy of [0, whole / 2]) foreign.fill(1, copy + 4, copy + 8);
  writeFileSync(guard, foreign);
  expect([await refusal(), await refusal()]).toEqual([first, first]);
  expect(readFileSync(guard).equals(foreign)).toBe(false);
  expect(statSync(guard).size).toBeGreaterThan(0.9 * whole);

  // As a disk may leave it after a power cut.
  writeFileSync(guard, readFileSync(guard).fill(0, 20_000, 24_096));
  expect(await refusal()).toEqual(first);
});

it("reads a new site's robots.txt, from fresh code and from the cache", async ({ computer, expect }) => {
  const proxy = createServer((_, response) => response.end('User-agent: *\nDisallow: /secret'));
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const env = { STROM_OFFLINE: '', HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}` };
  await computer.startResearch();
  const codes = [];
  for (const url of ['http://one.example/secret', 'http://two.example/secret'])
    codes.push((await runHook(computer, before('WebFetch', { url }), { env })).code);
  proxy.close();
  expect(codes).toEqual(['robots-path', 'robots-path']);
});

it('bad input denies a web tool, and nothing else', async ({ computer, expect }) => {
  const cut = (event) => JSON.stringify(event).slice(0, -5);
  for (const input of ['', '[]', '{"hook_event_name":"PreToolUse"}', cut(OPEN)]) {
    expect(await runHook(computer, input)).toMatchObject({ decision: 'deny', code: 'bad-input' });
  }
  expect(await runHook(computer, before('WebFetch', { url: 7 }))).toMatchObject({
    decision: 'deny',
    code: 'bad-address',
  });
  for (const input of [cut(before('Bash', {})), cut(recorded('SessionStart')), before('Bash', null)]) {
    expect(await runHook(computer, input)).toEqual({ decision: 'pass' });
  }
});

it('Codex is refused, never asked; unattended, the human is not asked either', async ({
  computer,
  expect,
}) => {
  await computer.startResearch();
  const code = before('mcp__node_repl__js', { code: `await page.goto('${CLOSED}')` });
  expect(await runHook(computer, code, { args: ['--agent', 'codex'] })).toMatchObject({
    decision: 'deny',
    code: 'forbidden',
  });
  const question = before('AskUserQuestion', {});
  expect((await runHook(computer, question)).decision).toBe('pass');
  expect((await runHook(computer, question, { env: { STROM_NONINTERACTIVE: '1' } })).code).toBe(
    'banned-tool',
  );
  expect(await computer.ok('net', 'log', '--site', 'www.familysearch.org')).toMatchObject([
    { url: CLOSED, code: 'forbidden', session: 'one' },
  ]);
});

it("a shell's request to an archive is logged as one that we have not seen leave", async ({
  computer,
  expect,
}) => {
  const url = 'https://www.archives.cz/web/';
  for (const command of [`curl ${url}`, `curl ${CLOSED}`, 'curl https://registry.example/'])
    await runHook(computer, before('Bash', { command }));
  const logOf = (site) => computer.agent('net', 'log', '--requests', '--site', site);
  const { json: all } = await logOf('archives.cz');
  expect([all.length, (await logOf('Opava')).json, (await logOf('Třeboň')).json]).toEqual([1, all, []]);
  expect((await logOf('Atlantis')).json.code).toBe('not-found');
  expect(await computer.ok('net', 'log', '--requests')).toMatchObject([
    { url, cause: 'tool', evidence: 'unseen', status: null, session: 'one' },
  ]);
  expect((await computer.run(['net', 'log', '--requests'])).stdout).toContain('tool (not seen leaving)');
});

describe('the briefing', () => {
  it('gives the method, files the inbox, and advises on the browser once', async ({ computer, expect }) => {
    await computer.startResearch();
    await computer.ok('recordset', 'add', 'Births', '--url', 'https://www.mza.cz/actapublica/1');
    await computer.ok('task', 'add', 'Find the birth');
    const { folder } = await computer.ok('task', 'wait', 'T1', '--images', 'B1:40');
    await sharp({ create: { width: 900, height: 600, channels: 3, background: 'tan' } }).toFile(
      join(folder, '40.jpg'),
    );

    const { words } = await runHook(computer, recorded('SessionStart'));
    expect(words).toMatch(
      /Never pass a check for a human.*filed from the inbox: 1.*Open tasks: T0001 "Find the birth".*Browser: /s,
    );
    expect((await runHook(computer, recorded('SessionStart', { source: 'compact' }))).words).not.toContain(
      'Browser: ',
    );
  });

  it('warns of a worktree copy', async ({ computer, expect }) => {
    await computer.startResearch();
    writeFileSync(join(computer.cwd, '.git'), 'gitdir: /family/.git/worktrees/copy\n');
    expect((await runHook(computer, recorded('SessionStart'))).words).toContain('is a worktree copy');
  });

  it("leaves another program's research.db alone", async ({ computer, expect }) => {
    const file = join(computer.cwd, 'research.db');
    sqlite(file, 'CREATE TABLE samples (id)').close();
    const bytes = readFileSync(file);
    for (const event of [recorded('SessionStart'), before('WebFetch', { url: 'https://a.example/1.jpg' })]) {
      expect(await runHook(computer, event)).toEqual({ decision: 'pass' });
    }
    expect(readFileSync(file).equals(bytes)).toBe(true);
  });
});

it("a damaged research closes the user's own archives and browsers too", async ({ computer, expect }) => {
  await computer.startResearch();
  await computer.ok('archives', 'add', 'own.example', '--tier', 'forbidden');
  await computer.ok('config', 'set', 'agent.browserTools', 'mcp__mine__');
  writeFileSync(join(computer.cwd, 'research.db'), 'no database '.repeat(1000));
  const answers = await Promise.all([
    runHook(computer, before('mcp__mine__navigate', { url: 'https://own.example/' })),
    runHook(computer, before('Bash', { command: 'curl https://own.example/' })),
    runHook(computer, before('Bash', { command: 'curl https://registry.example/' })),
  ]);
  expect(answers.map(({ code }) => code)).toEqual(['store-damaged', 'store-damaged', undefined]);
});

describe.concurrent('a store that cannot be used closes the guard, says why, and is left as it is', () => {
  async function expectClosed({ computer, expect }, code, exitCode) {
    const file = join(computer.home, MACHINE_FILE);
    const bytes = readFileSync(file);
    const [fetch, browser, curl, other, otherTool, command] = await Promise.all([
      runHook(computer, OPEN),
      runHook(computer, before(`${CHROME}computer`, { tabId: 1 })),
      runHook(computer, before('Bash', { command: `curl ${CLOSED}` })),
      runHook(computer, before('Bash', { command: 'curl https://registry.example/' })),
      runHook(computer, before('mcp__calendar__list', {})),
      computer.spawn(['config', 'set', 'archive.pace', '20', '--json']),
    ]);
    expect([fetch, browser, curl]).toMatchObject(
      Array(3).fill({ decision: 'deny', code, words: expect.stringContaining(computer.home) }),
    );
    expect([other, otherTool]).toEqual([{ decision: 'pass' }, { decision: 'pass' }]);
    expect([command.code, command.json.code, command.stderr]).toEqual([exitCode, code, '']);
    expect(readFileSync(file).equals(bytes)).toBe(true);
  }

  const created = async (computer) =>
    computer.spawn(['config', 'list']).then(() => join(computer.home, MACHINE_FILE));

  it('corrupt', async ({ computer, expect }) => {
    mkdirSync(computer.home);
    writeFileSync(join(computer.home, MACHINE_FILE), 'no database '.repeat(1000));
    await expectClosed({ computer, expect }, 'store-damaged', 1);
  });

  it('newer', async ({ computer, expect }) => {
    sqlite(await created(computer), 'PRAGMA user_version = 99; PRAGMA wal_checkpoint(TRUNCATE)').close();
    await expectClosed({ computer, expect }, 'store-newer', 1);
  });

  it('locked', async ({ computer, expect }) => {
    // In a process of its own, since reading the file here would drop this process's locks on it.
    const hold = `kept = new (require('libsql'))(process.argv[1]); kept.exec('BEGIN IMMEDIATE'); console.log(); process.stdin.resume()`;
    const holder = start(process.execPath, ['-e', hold, await created(computer)], { input: null });
    await new Promise((resolve) => holder.child.stdout.once('data', resolve));
    await expectClosed({ computer, expect }, 'store-locked', 7).finally(() => holder.child.kill());
  });

  // Root writes to any file, unless it enters a user namespace in which it is nobody.
  const asUser = process.getuid?.() === 0 ? ['unshare', '-U'] : [];
  const asUserIt = it.skipIf(asUser.length > 0 && spawnSync('unshare', ['-U', 'true']).status !== 0);
  function withoutRoot(computer) {
    const [program, ...first] = [...asUser, process.execPath, STROM];
    const spawn = (args, options) =>
      start(program, [...first, ...args], { ...options, env: computer.env, cwd: computer.cwd });
    return { ...computer, spawn };
  }

  asUserIt('read-only', async ({ computer, expect }) => {
    chmodSync(await created(computer), 0o400);
    await expectClosed({ computer: withoutRoot(computer), expect }, 'store-unwritable', 1);
  });

  asUserIt('a read-only research, whose records still hold', async ({ computer, expect }) => {
    const file = join(await computer.startResearch(), 'research.db');
    await computer.ok('repo', 'add', 'Parish', '--url', 'parish.example', '--automation', 'manual');
    chmodSync(file, 0o400);
    const [user, bytes] = [withoutRoot(computer), readFileSync(file)];
    const { json } = await user.spawn(['task', 'add', 'Find Marie', '--json']);
    expect(json).toMatchObject({ code: 'store-unwritable', message: expect.stringContaining(file) });
    expect((await runHook(user, before('WebFetch', { url: 'https://parish.example/' }))).code).toBe(
      'manual-only',
    );
    expect(readFileSync(file).equals(bytes)).toBe(true);
  });
});
