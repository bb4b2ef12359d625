import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { Machine } from '../../native-host/store/machine.ts';
import { learnFromAnswer } from '../../native-host/store/rests.ts';
import { AGENT } from '../rig/computer.ts';
import { inProcessComputer } from '../rig/in-process.ts';
import { standInHost } from '../rig/stand-in-host.ts';

const ALLOW = ['allow', 'archive', 'https://www.mza.cz/actapublica/', '--way', 'browser'];
const UNATTENDED = { env: { STROM_NONINTERACTIVE: '1' } };

let computer, machine;
beforeEach(() => {
  computer = inProcessComputer();
  machine = new Machine(computer.home);
});
afterEach(() => {
  machine.db.close();
  computer.remove();
});

const permission = () => machine.db.get('SELECT site, way, detail FROM permissions');

async function browserAnswers(reply) {
  const questions = [];
  await standInHost(machine, (method, params) =>
    method === 'consent.ask' ? (questions.push(params), reply) : null,
  );
  return questions;
}

describe('without the extension', () => {
  test('the human at a terminal gives and revokes, and is asked nothing', async () => {
    expect((await computer.terminal([...ALLOW, '--detail', 'full'])).code).toBe(0);
    expect(permission()).toEqual({ site: 'mza.cz', way: 'browser', detail: 'full' });
    expect((await computer.agent('allow', 'archive', 'mza.cz', '--revoke')).code).toBe(4);
    expect((await computer.human(['allow', 'archive', 'mza.cz', '--revoke'])).code).toBe(0);
    expect(permission()).toBeUndefined();
  });

  test('an agent, a program and an unattended run get exit 4, in a terminal too', async () => {
    const results = await Promise.all([
      computer.spawn(ALLOW),
      computer.terminal(ALLOW, { env: AGENT }),
      computer.terminal(ALLOW, { env: { CODEX_THREAD_ID: 't' } }),
      computer.terminal(ALLOW, UNATTENDED),
    ]);
    expect(results.map(({ code }) => code)).toEqual([4, 4, 4, 4]);
    expect(results[3].stdout).toContain('strom task add');
    expect(permission()).toBeUndefined();
  });

  test.each([
    ['digi.archives.cz', 'browser', 'manual-only'],
    ['familysearch.org', 'manual', 'forbidden'],
    ['mza.cz', 'slow', 'browser-only'],
    ['no host', 'slow', 'bad-address'],
  ])('%s cannot be given %s, even by the human', async (host, way, code) => {
    const result = await computer.human(['allow', 'archive', host, '--way', way, '--json']);
    expect([result.code, result.json.code, permission()]).toEqual([1, code, undefined]);
  });

  test('a permission wakes the tasks of every research, but manual does not', async () => {
    const dirs = [];
    for (const name of ['One', 'Two']) {
      dirs.push(await computer.startResearch(name));
      await computer.ok('recordset', 'add', 'Births', '--url', 'https://www.mza.cz/actapublica/1');
      await computer.ok('task', 'add', 'Find the birth');
      await computer.ok('task', 'wait', 'T1', '--images', 'B1:40');
    }
    expect(
      (await computer.human(['allow', 'archive', 'mza.cz', '--way', 'manual', '--json'])).json.woken,
    ).toBe(0);
    expect((await computer.human([...ALLOW, '--json'])).json.woken).toBe(2);
    for (const dir of dirs)
      expect((await computer.ok('task', 'show', 'T1', '--research', dir)).state).toBe('open');
  });

  test('the menu finds an archive and gives the chosen permission', async () => {
    const session = computer.terminal(['archives', '--menu']);
    const script = [
      ['Which archive', 'Acta Publica'],
      ['1 match', '\r'],
      ['How may', '\x1b[B\r'],
      ['which detail', '\r'],
      ['Which archive', '\x03'],
    ];
    let screen = '';
    session.child.stdout.on('data', (text) => {
      screen += text;
      if (!screen.includes(script[0]?.[0])) return;
      screen = '';
      session.child.stdin.write(script.shift()[1]);
    });
    expect((await session).code).toBe(0);
    expect(permission()).toEqual({ site: 'mza.cz', way: 'browser', detail: 'readable' });
    expect((await computer.agent('archives', '--menu')).code).toBe(4);
  });
});

describe('with the extension', () => {
  test("its window decides, and the human's choice replaces the agent's wish", async () => {
    const questions = await browserAnswers({ agreed: true, permission: { way: 'manual', detail: 'shown' } });
    expect((await computer.agent(...ALLOW)).json).toMatchObject({ site: 'mza.cz', way: 'manual' });
    expect(questions).toMatchObject([
      { proposed: { way: 'browser' }, card: { waysOnOffer: ['browser', 'manual'] } },
    ]);
    expect((await computer.run(ALLOW, UNATTENDED)).code).toBe(4);
    expect([questions.length, permission().way]).toEqual([1, 'manual']);
  });

  test.each([[{ agreed: false }], [undefined]])(
    'the answer %j is a no, even to a terminal',
    async (reply) => {
      await browserAnswers(reply);
      const result = await computer.human([...ALLOW, '--json']);
      expect([result.code, result.json.code, permission()]).toEqual([1, 'declined', undefined]);
    },
  );
});

describe('limits and settings', () => {
  const codesOf = (lines) =>
    Promise.all(lines.map(async (line) => (await computer.run(line.split(' '), UNATTENDED)).code));

  test('anyone tightens', async () => {
    const lines = [
      'config set archive.pace 12,5',
      'config set web.perHost 5',
      'allow host a.example --pace 20 --per-hour 9 --per-session 3',
    ];
    expect(await codesOf(lines)).toEqual([0, 0, 0]);
    expect(await computer.ok('config', 'list')).toMatchObject({ 'archive.pace': 12.5, 'web.perHost': 5 });
    expect(await computer.ok('archives', 'www.a.example')).toMatchObject({ paceSeconds: 20, perHour: 9 });
  });

  test('only the human loosens, and a mixed wish changes nothing', async () => {
    const lines = [
      'config set archive.pace 9',
      'config set web.perHost 31',
      'config set agent.browser always',
      `config set agent.extensionIds ${'a'.repeat(32)}`,
      'config set web.transcriber whisper',
      'allow host a.example --pace 9',
      'allow host a.example --pace 60 --per-hour 121',
      'allow host a.example --per-session 31',
      'allow host a.example --unblock',
      'allow host a.example --forget',
    ];
    expect(await codesOf(lines)).toEqual(lines.map(() => 4));
    expect(machine.db.all('SELECT 1 FROM settings UNION SELECT 1 FROM site_limits')).toEqual([]);
  });

  test("the human lifts a rest, but cannot go under the archive's own pace", async () => {
    learnFromAnswer(machine, 'mza.cz', { status: 429, client: 'agent' });
    const { json } = await computer.human([
      'allow',
      'host',
      'www.mza.cz',
      '--unblock',
      '--pace',
      '1',
      '--json',
    ]);
    expect(json).toMatchObject({ restsForMs: 0, paceSeconds: 4 });
  });

  test('a bad value is a usage error', async () => {
    const lines = [
      'config set archive.pace 0',
      'config get pace',
      'allow host a.example --per-hour 1.5',
      'allow host a.example',
      'allow archive mza.cz',
    ];
    expect(await codesOf(lines)).toEqual(lines.map(() => 2));
  });
});

describe('archives', () => {
  test('own entries add up, and show first in the list', async () => {
    await computer.ok('archives', 'add', 'parish.example', '--forbid', '/census/', '--pace', '5');
    await computer.ok('archives', 'add', 'parish.example', '--forbid', '/maps/', '--name', 'Parish');
    const rows = await computer.ok('archives');
    expect(rows[0]).toMatchObject({ name: 'Parish', own: true, forbiddenPaths: ['/census/', '/maps/'] });
    expect(rows.length).toBeGreaterThan(150);
    expect((await computer.agent('archives', 'add', 'parish.example', '--pace', '1')).code).toBe(4);
  });

  test('one is found by words of its name, with or without accents', async () => {
    for (const words of ['Třeboň', 'trebon'])
      expect((await computer.ok('archives', words)).map(({ host }) => host)).toContain(
        'digi.ceskearchivy.cz',
      );
    const names = async (...words) =>
      (await computer.ok('archives', ...words)).map(({ name }) => name).join();
    expect(await names('Opava')).toContain('v Opavě');
    expect(await names('Praha')).toContain('města Prahy');
    expect(await names('Hradec', 'Králové')).toBe('Státní oblastní archiv v Hradci Králové');
    expect((await computer.agent('archives', 'Třeboň Atlantis')).json.code).toBe('not-found');
  });

  test('a file is imported as Windows saves it, whole or not at all', async () => {
    const file = join(computer.dir, 'mine.json');
    const entry = { host: 'parish.example', name: 'Třeboň', tier: 'manual' };
    writeFileSync(file, JSON.stringify([entry, { host: 'b.example', tier: 'open' }]));
    expect((await computer.agent('archives', 'import', file)).json).toMatchObject({
      code: 'bad-entry',
      message: expect.stringContaining('b.example'),
    });
    expect(await computer.ok('archives', '--own')).toEqual([]);
    writeFileSync(
      file,
      `\ufeff${JSON.stringify({ entries: [entry] }, null, 2).replaceAll('\n', '\r\n')}`,
      'utf16le',
    );
    await computer.ok('archives', 'import', file);
    expect(await computer.ok('archives', '--own')).toMatchObject([entry]);
  });

  test('a file written by hand may have comments and last commas, and a slip is named by its line', async () => {
    const file = join(computer.dir, 'mine.json');
    const imported = async (text) => (
      writeFileSync(file, text),
      (await computer.agent('archives', 'import', file)).json
    );
    expect((await imported('[\n{"host": "a.example"}\n{"host": "b.example"}]')).message).toContain('line 3');
    expect((await imported('['.repeat(100_000))).code).toBe('bad-entry');
    expect(await imported('// mine\n[{"host": "a.example", "tier": "manual",},]')).toEqual({
      added: ['a.example'],
    });
  });
});

test('only the human can call another page of a forbidden site its terms, and so open it', async () => {
  await computer.startResearch();
  const [terms, scan] = ['https://closed.example/terms', 'https://closed.example/book/7'];
  const codeOf = async (url) => (await computer.ok('net', 'web', '--check', url)).code;
  const add = (url, ...more) => computer.agent('repo', 'add', 'Closed', '--url', url, ...more);
  expect((await add('closed.example', '--automation', 'forbidden', '--terms', terms)).code).toBe(0);
  expect((await computer.agent('repo', 'set', 'R1', '--name', 'Shut')).code).toBe(0);

  expect((await computer.agent('repo', 'set', 'R1', '--terms', scan)).code).toBe(4);
  expect((await add('closed.example', '--automation', 'unknown', '--terms', scan)).code).toBe(4);
  expect((await add('closed.example', '--terms', scan)).json.id).toBe('R0002');
  expect((await computer.agent('repo', 'set', 'R2', '--automation', 'manual')).code).toBe(4);
  expect([await codeOf(terms), await codeOf(scan)]).toEqual(['terms-page', 'forbidden']);

  expect((await computer.human(['repo', 'set', 'R1', '--terms', scan])).code).toBe(0);
  expect(await codeOf(scan)).toBe('terms-page');
});

test('an agent that forbids a by-hand site does not open the page that it calls its terms', async () => {
  await computer.startResearch();
  const scan = 'https://by-hand.example/book/7';
  const record = ['--url', 'by-hand.example', '--automation', 'manual', '--terms', scan];
  expect((await computer.agent('repo', 'add', 'By hand', ...record)).code).toBe(0);
  expect((await computer.agent('repo', 'set', 'R1', '--automation', 'forbidden')).code).toBe(0);
  expect((await computer.ok('net', 'web', '--check', scan)).code).toBe('forbidden');
});

describe('net web --check', () => {
  test('gives a line for each address, exits 0 and counts nothing', async () => {
    const { code, stdout } = await computer.spawn([
      'net',
      'web',
      '--check',
      'mza.cz/a',
      'a.example/1.jpg',
      'a.example',
      '::',
      '--browser',
      '--json',
    ]);
    const verdicts = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect([code, ...verdicts.map((verdict) => verdict.code)]).toEqual([
      0,
      'needs-permission',
      'needs-permission',
      'ok',
      'bad-address',
    ]);
    expect(verdicts[0]).toMatchObject({
      url: 'https://mza.cz/a',
      outcome: 'deny',
      tier: 'restricted',
      browserOnly: true,
    });
    expect(await computer.ok('net', 'log')).toEqual([]);
  });

  test('explains itself: source, terms, date and the next command', async () => {
    const { stdout } = await computer.run(['net', 'web', '--check', 'mza.cz/a']);
    expect(stdout).toMatch(
      /^deny \(browser-only\).*list of archives.*napoveda, checked \d{4}-.*Next: .*strom allow archive mza.cz/s,
    );
  });

  test('--robots judges by that file and stores nothing', async () => {
    const file = join(computer.dir, 'robots.txt');
    const check = ['net', 'web', '--check', 'data.matricula-online.eu/de/'];
    expect((await computer.agent(...check, '--robots', file)).json.code).toBe('file-access');
    writeFileSync(file, 'User-agent: *\nDisallow: /');
    expect(await computer.ok(...check, '--robots', file)).toMatchObject({
      code: 'browser-only',
      tier: 'restricted',
    });
    expect(await computer.ok(...check)).toMatchObject({ code: 'ok', tier: 'allowed' });
  });
});

test('every command that the guide names exists with those options', async () => {
  const { guide } = await computer.ok('guide');
  expect(guide).toBe(readFileSync(new URL('../../assets/guide.md', import.meta.url), 'utf8'));
  expect(guide.split(/\s+/).length).toBeLessThan(560);
  for (const [, group, name, rest] of guide.matchAll(/`strom (\w+) (\w+)([^`]*)`/g)) {
    const { stdout } = await computer.run([group, name, '--help']);
    for (const part of [`strom ${group} ${name}`, ...(rest.match(/--[\w-]+/g) ?? [])])
      expect(stdout).toContain(part);
  }
});

test('help and version are JSON too, when that is asked for', async () => {
  expect(await computer.ok('--version')).toEqual({ version: expect.stringMatching(/^\d+\.\d+\.\d+$/) });
  expect((await computer.ok('allow', 'host', '--help')).help).toContain('--unblock');
});
