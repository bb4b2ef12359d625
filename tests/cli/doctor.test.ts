import { chmodSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Libsql from 'libsql';
import { afterEach, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { CLAUDE_IN_CHROME_ID } from '../../protocol/identity.ts';
import { ROOT, start, STROM } from '../rig/computer.ts';
import { put, readJson } from '../rig/files.ts';
import { before, runHook } from '../rig/hook-events.ts';
import { inProcessComputer } from '../rig/in-process.ts';
import { scriptedClaude } from '../rig/scripted-claude.ts';

const HOOK = 'Hook for Claude Code';
const SAVING = 'Browser (Claude in Chrome)';

let computer;
const inHome = (...path) => join(computer.env.HOME, ...path);
const rewrite = (file, change) => writeFileSync(file, change(readFileSync(file, 'utf8')));

async function examine(run = computer.run) {
  const { checks } = (await run(['doctor', '--json'])).json;
  for (const check of checks.filter(({ ok }) => !ok)) expect(check.hint, check.name).not.toBe('');
  return Object.fromEntries(checks.map((check) => [check.name, check]));
}
const states = async (run = computer.run) =>
  Object.fromEntries(Object.entries(await examine(run)).map(([name, { state }]) => [name, state]));

beforeEach(() => {
  computer = inProcessComputer();
  scriptedClaude(computer);
  put(inHome('.config/google-chrome/Local State'));
});
afterEach(() => computer.remove());

describe.runIf(process.platform === 'linux')('strom doctor', () => {
  test('before and after set-up', async () => {
    expect(await states()).toMatchObject({
      Host: 'missing',
      Chrome: 'unregistered',
      Extension: 'missing',
      [HOOK]: 'missing',
      'Downloads folder': 'missing',
    });
    await computer.ok('setup');
    mkdirSync(inHome('Downloads'));
    const checks = await examine();
    expect(
      Object.values(checks)
        // The list grows old with the calendar.
        .filter(({ ok, name }) => !ok && name !== 'Archive list')
        .map(({ name, state }) => [name, state]),
    ).toEqual([
      ['Extension', 'not-connected'],
      [SAVING, 'extension-missing'],
    ]);
    expect(checks["Desktop apps' browsers"].message).toMatch(/ChatGPT.*computer control are not guarded/);
    expect(await computer.spawn(['doctor'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('FIX   Extension:'),
    });
  });

  test('a host that crashes or is of another version, and stale files, all of which set-up mends', async () => {
    await computer.ok('setup');
    const pointAt = (launcher, code) => {
      const script = put(join(computer.dir, 'other.cjs'), code);
      rewrite(join(computer.home, 'bin', launcher), (text) =>
        text.replace(/^script=.*/m, `script=${script}`),
      );
    };
    for (const launcher of ['strom-host', 'strom-guard']) pointAt(launcher, "require('not-there')");
    put(join(computer.home, 'extension/old.js'));
    put(inHome('.claude/skills/strom-guard/SKILL.md'), 'old');
    expect(await examine()).toMatchObject({
      Host: { state: 'crashed', message: expect.stringContaining("Cannot find module 'not-there'") },
      [HOOK]: { state: 'crashed' },
      Extension: { state: 'folder-outdated' },
      'Guide for Claude Code': { state: 'outdated' },
    });
    pointAt('strom-host', `console.log('{"id":1,"result":{"protocol":2,"version":"0.0.1"}}')`);
    expect((await states()).Host).toBe('outdated');

    await computer.ok('setup');
    expect(await states()).toMatchObject({
      Host: 'ok',
      [HOOK]: 'ok',
      Extension: 'not-connected',
      'Guide for Claude Code': 'ok',
    });
  });

  test('a hook that is switched off, weakened, ignored, or in a client that fails open', async () => {
    await computer.ok('setup');
    const file = inHome('.claude/settings.json');
    const installed = readFileSync(file, 'utf8');
    for (const [state, text] of [
      ['disabled', JSON.stringify({ ...readJson(file), disableAllHooks: true })],
      ['outdated', installed.replace('"block"', '"continue"')],
      ['ignored', `// mine\n${installed}`],
      ['agent-settings', installed.slice(0, 40)],
    ]) {
      writeFileSync(file, text);
      expect((await states())[HOOK]).toBe(state);
    }
    const { bin } = scriptedClaude(computer, '2.1.200');
    expect((await states())['Claude Code']).toBe('outdated');
    rmSync(bin, { recursive: true });
    computer.env.PATH = '/nowhere';
    expect((await states())['Claude Code']).toBe('missing');
  });

  test('a damaged store or research is one line among the others', async () => {
    // SQLite remembers a file for as long as a process has it open.
    computer.run = computer.spawn;
    const dir = await computer.startResearch();
    writeFileSync(join(dir, 'research.db'), 'no database, just some words');
    expect(await states()).toMatchObject({ Store: 'ok', Research: 'store-damaged' });
    for (const ending of ['-wal', '-shm'])
      rmSync(join(computer.home, `strom-guard.db${ending}`), { force: true });
    writeFileSync(join(computer.home, 'strom-guard.db'), 'no database, just some words');
    expect(await states()).toMatchObject({ Node: 'ok', Store: 'store-damaged', Host: 'missing' });
  });

  test('a store that a newer version wrote, and one that another program keeps locked', async () => {
    const research = new Libsql(join(await computer.startResearch(), 'research.db'));
    research.exec('PRAGMA user_version = 99');
    research.close();
    expect(await states()).toMatchObject({ Store: 'ok', Research: 'store-newer' });

    const store = new Libsql(join(computer.home, 'strom-guard.db'));
    onTestFinished(() => store.close());
    store.exec('BEGIN IMMEDIATE');
    expect(await states(computer.spawn)).toMatchObject({ Node: 'ok', Store: 'store-locked' });
    store.exec('PRAGMA user_version = 99; COMMIT');
    expect(await states()).toMatchObject({ Node: 'ok', Store: 'store-newer' });
  });

  test('where strom is another program, advice names strom-guard and titles stay as they are', async () => {
    await computer.startResearch();
    await computer.ok('repo', 'add', 'Rodinný strom web', '--url', 'parish.example');
    const other = put(join(computer.dir, 'other/strom'), '#!/bin/sh\n');
    chmodSync(other, 0o755);
    computer.env.PATH = dirname(other);
    const { stdout } = await computer.run(['archives', 'parish.example']);
    expect(stdout).toMatch(/^Rodinný strom web .*: strom-guard allow archive parish\.example/s);

    const url = 'https://parish.example/1.jpg';
    const advice = /: strom-guard allow archive .*: strom-guard task wait/;
    expect((await computer.ok('net', 'web', '--check', url)).advice).toMatch(advice);
    expect((await runHook(computer, before('WebFetch', { url }))).words).toMatch(advice);
    expect((await computer.ok('repo', 'list'))[0].name).toBe('Rodinný strom web');
  });

  test('an archive list that has grown old', async () => {
    const offset = join(computer.dir, 'offset');
    writeFileSync(offset, String(5 * 365 * 86_400_000));
    const preload = JSON.stringify(join(ROOT, 'tests/soak/jumping-clock.cjs'));
    Object.assign(computer.env, { NODE_OPTIONS: `--require ${preload}`, SOAK_CLOCK_FILE: offset });
    expect((await states(computer.spawn))['Archive list']).toBe('old');
  });

  test('a Downloads folder that may not be read', async () => {
    mkdirSync(inHome('Downloads'), { mode: 0 });
    // Root reads any folder, unless it gives up its capabilities.
    const asUser = process.getuid() === 0 ? ['setpriv', '--bounding-set=-all', '--inh-caps=-all'] : [];
    const [program, ...args] = [...asUser, process.execPath, STROM, 'doctor', '--json'];
    const { checks } = (await start(program, args, computer)).json;
    chmodSync(inHome('Downloads'), 0o700);
    expect(checks.find(({ name }) => name === 'Downloads folder').state).toBe('unreadable');
  });

  test('the four states of saving through the browser', async () => {
    await computer.startResearch();
    await computer.ok('repo', 'add', 'Acta Publica', '--url', 'https://www.mza.cz/actapublica');
    await computer.ok('agents', 'use', 'codex');
    put(inHome('.codex/config.toml'), '[features]\nhooks = false\n');
    expect(await examine()).toMatchObject({
      [SAVING]: { state: 'other-agent', hint: expect.stringContaining('strom agents use claude') },
      'Hook for Codex': { state: 'disabled' },
    });
    await computer.ok('agents', 'use', 'claude');
    expect((await examine())[SAVING]).toMatchObject({
      state: 'extension-missing',
      hint: expect.stringContaining(CLAUDE_IN_CHROME_ID),
    });
    put(inHome('.config/google-chrome/Profile 2/Extensions', CLAUDE_IN_CHROME_ID, '1/manifest.json'));
    expect((await examine())[SAVING]).toMatchObject({
      state: 'permission-missing',
      hint: expect.stringContaining('strom allow archive mza.cz --way browser'),
    });
    await computer.human(['allow', 'archive', 'mza.cz', '--way', 'browser']);
    expect((await examine())[SAVING]).toMatchObject({ state: 'ready', ok: true });
  });
});
