import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { CLAUDE_IN_CHROME_ID } from '../../protocol/identity.ts';
import { start } from '../rig/computer.ts';
import { put } from '../rig/files.ts';
import { inProcessComputer } from '../rig/in-process.ts';
import { scriptedClaude } from '../rig/scripted-claude.ts';
import { untilItSays } from '../rig/until-it-says.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { addArchive } from '../../native-host/research/archives.ts';
import { storeBook } from '../../native-host/research/books.ts';
import { Research } from '../../native-host/research/research.ts';
import { addTask } from '../../native-host/research/tasks.ts';
import { storePermission } from '../../native-host/store/permissions.ts';
import { writeSetting } from '../../native-host/store/settings.ts';

let computer, claude, research;
const done = (id, result = 'Nothing.') => ({ strom: ['task', 'done', id, '--result', result] });
const tasksWorked = () => claude.sessions().map(({ env }) => env.STROM_TASK);
const permit = (site, way) => storePermission(research.machine, site, { way, detail: 'readable' });
const addClaudeInChrome = () =>
  put(
    join(
      computer.env.HOME,
      '.config/google-chrome/Default/Extensions',
      CLAUDE_IN_CHROME_ID,
      '1/manifest.json',
    ),
  );

function addTaskAt(url, type = 'search', what = 'Find the baptism') {
  if (!url) return addTask(research, what, type, []);
  const archive = addArchive(research, { name: url, url, automation: null, termsUrl: null }).id;
  const empty = { url: null, callNumber: null, place: null, years: null, count: null, offset: 0 };
  return addTask(research, what, type, [storeBook(research, { ...empty, title: 'Births', archive }).id]);
}

beforeEach(() => {
  computer = inProcessComputer();
  claude = scriptedClaude(computer);
  research = Research.create(new Machine(computer.home), join(computer.dir, 'Family'), 'Family');
  computer.cwd = research.dir;
});
afterEach(() => {
  research.db.close();
  research.machine.db.close();
  computer.remove();
});

describe.skipIf(process.platform === 'win32')('strom run', () => {
  test('works through the tasks and reports what was found, searched, stopped and left to the human', async () => {
    addTaskAt('https://digi.archives.cz');
    for (const what of ['Find the marriage', 'Find the burial']) addTaskAt(null, 'search', what);
    claude.follow({
      T0001: [
        { strom: ['allow', 'archive', 'mza.cz', '--way', 'browser'] },
        { strom: ['run'] },
        { strom: ['task', 'add', 'Decide on mza.cz', '--type', 'request'] },
        { strom: ['task', 'wait', 'T1', '--images', 'B1:12-13'] },
      ],
      T0002: [
        { strom: ['search', 'add', 'Horák 1850', '--result', 'negative', '--task', 'T2'] },
        { strom: ['search', 'add', 'Horák 1851', '--result', 'found', '--task', 'T2'] },
        done('T2', 'Married in 1851.'),
      ],
      T0003: [{ say: 'I found no parish.' }],
    });

    const { code, json: report } = await computer.spawn(['run', '--json']);
    expect(code).toBe(0);
    expect(report).toMatchObject({
      ending: 'no-tasks',
      done: [{ id: 'T0002', result: 'Married in 1851.' }],
      found: [{ query: 'Horák 1851' }],
      searched: [{ query: 'Horák 1850' }],
      stopped: [{ id: 'T0003', code: 'unfinished', reason: expect.stringContaining('no parish') }],
      waiting: [
        { id: 'T0001', wait: { missing: ['12', '13'] } },
        { id: 'T0004', wait: { on: 'strom allow archive mza.cz --way browser' } },
        { id: 'T0005', type: 'request', wait: { kind: 'decision', on: null } },
      ],
      open: [],
    });
    expect(readFileSync(report.path, 'utf8')).toMatch(/Married in 1851[^]*Waits for you[^]*missing 12/);
    expect(tasksWorked()).toEqual(['T0001', 'T0002', 'T0003']);

    const [first] = claude.sessions();
    expect(first.answers.map(({ code }) => code)).toEqual([4, 4, 0, 0]);
    expect(first.args).toEqual(
      expect.arrayContaining([
        '--no-chrome',
        expect.stringMatching(/^--disallowedTools=AskUserQuestion,.*switch_browser/),
      ]),
    );
    expect(first.prompt).toContain('digi.archives.cz: scans are saved by hand');

    expect((await computer.run(['waiting'])).stdout).toMatch(/Decide on mza.cz\s+Waits for your decision/);
    for (const withdrawal of [
      ['wake', 'T5'],
      ['done', 'T5', '--result', 'Not needed'],
    ])
      expect((await computer.agent('task', ...withdrawal)).code).toBe(4);
    expect((await computer.ok('task', 'add', 'Write to the parish', '--type', 'request')).state).toBe('open');
  });

  test('with --stay takes a task up again in the same run, once its images are in', async () => {
    addTaskAt('https://digi.archives.cz');
    const { folder } = await computer.ok('task', 'wait', 'T1', '--images', 'B1:12');
    claude.follow({ T0001: [done('T1')] });
    const running = computer.spawn(['run', '--stay']);
    await untilItSays(running, 'Staying for those that wait');
    expect((await computer.run(['run', '--json'])).json.code).toBe('run-running');

    const scan = await sharp({ create: { width: 800, height: 600, channels: 3, background: 'tan' } })
      .jpeg()
      .toBuffer();
    utimesSync(put(join(folder, '12.jpg'), scan), 1, 1);
    expect((await running).stdout).toMatch(/T0001 is done[^]*Images taken in from the inbox: 1/);
  });

  test('keeps to --tasks and --task', async () => {
    for (let count = 0; count < 3; count++) addTaskAt(null);
    expect(await computer.ok('run', '--tasks', '1')).toMatchObject({
      ending: 'task-limit',
      open: ['T0002', 'T0003'],
    });
    await computer.ok('run', '--task', 't3');
    expect(tasksWorked()).toEqual(['T0001', 'T0003']);
    for (const bad of [
      ['--minutes', '0'],
      ['--tasks', 'many'],
      ['--task', 'B1'],
    ])
      expect((await computer.run(['run', ...bad])).code).toBe(2);
  });

  test('ends the agent when the time is up, and on Ctrl+C, and still reports', async () => {
    addTaskAt(null);
    claude.follow({ T0001: [{ hang: true }] });
    const running = computer.spawn(['run', '--json']);
    await vi.waitFor(() => expect(tasksWorked()).toHaveLength(1), 30_000);
    running.child.kill('SIGINT');
    expect((await running).json).toMatchObject({ ending: 'interrupted', stopped: [{ code: 'interrupted' }] });
    expect(() => process.kill(claude.sessions()[0].pid, 0)).toThrow(/ESRCH/);
    expect((await computer.ok('run', '--minutes', '0.01')).ending).toBe('time-limit');
  });

  test('stops at once when the client itself fails', async () => {
    for (let count = 0; count < 2; count++) addTaskAt(null);
    claude.follow({ T0001: [{ fail: 'Not logged in' }] });
    const { code, json } = await computer.spawn(['run', '--json']);
    expect([code, json.ending, json.open]).toEqual([1, 'agent-failed', ['T0002']]);
    expect(json.stopped[0].reason).toContain('Not logged in');
  });

  test('starts no agent that would be unguarded', async () => {
    addTaskAt(null);
    put(join(research.dir, '.claude/settings.local.json'), '{ "disableAllHooks": true }');
    expect((await computer.run(['run', '--json'])).json.code).toBe('hook-disabled');
    scriptedClaude(computer, '2.1.294');
    expect((await computer.run(['run', '--json'])).json).toMatchObject({
      code: 'agent-outdated',
      hint: 'Run: claude update',
    });
    writeSetting(research.machine, 'agent.kind', 'codex');
    expect((await computer.run(['run', '--json'])).json.code).toBe('other-agent');
    expect(tasksWorked()).toEqual([]);
  });

  test('gives Chrome by the setting and the task', async () => {
    addClaudeInChrome();
    addTaskAt('https://www.mza.cz/actapublica');
    addTaskAt('https://www.mza.cz/actapublica', 'story');
    addTaskAt(null, 'request');
    addTaskAt('https://data.matricula-online.eu');
    addTaskAt(null, 'search', 'Look at https://parish.example/index.');
    addTaskAt('https://digi.archives.cz');
    const plan = async () => (await computer.ok('run', '--plan')).tasks;
    const gets = (tasks) => tasks.filter(({ chrome }) => chrome.length > 0).map(({ id }) => id);

    expect(gets(await plan())).toEqual([]);
    permit('mza.cz', 'browser');
    const permitted = await plan();
    expect(gets(permitted)).toEqual(['T0001', 'T0005']);
    expect(permitted[0].chrome).toEqual(['mza.cz', 'www.mza.cz']);
    expect(permitted[4].chrome).toContain('parish.example');
    expect(permitted.map(({ sites }) => sites[0]?.way)).toEqual([
      'browser',
      undefined,
      undefined,
      'downloader',
      'needs-permission',
      'by-hand',
    ]);
    writeSetting(research.machine, 'agent.browser', 'always');
    expect(gets(await plan())).toEqual(['T0001', 'T0004', 'T0005']);
  });

  test('shows a human the ways, asks for the permission, warns, and leaves the task open while the browser is closed', async () => {
    addClaudeInChrome();
    addTaskAt('https://www.mza.cz/actapublica');
    addTaskAt(null, 'story');
    claude.follow({ T0002: [done('T2')] });
    const running = computer.terminal(['run']);
    await untilItSays(running, 'Type a number');
    running.child.stdin.write('yes\n1\n');

    const { stdout } = await running;
    expect(stdout).toMatch(
      /www.mza.cz: scans need a permission[^]*Keep the computer awake[^]*T0001 stays open[^]*T0002 is done/,
    );
    expect(tasksWorked()).toEqual(['T0002']);
  });
});

describe.skipIf(process.platform === 'win32')('strom chat', () => {
  test('gets Chrome by the setting, and may ask the human and switch browsers', async () => {
    addTaskAt('https://www.mza.cz/actapublica');
    await computer.terminal(['chat']);
    permit('mza.cz', 'browser');
    await computer.terminal(['chat', '--task', 'T1', '--', '--dangerous words']);
    permit('mza.cz', 'manual');
    writeSetting(research.machine, 'agent.browser', 'always');
    await computer.terminal(['chat']);

    const sessions = claude.sessions();
    expect(sessions.map(({ args }) => args.includes('--chrome'))).toEqual([false, true, true]);
    const { args, env, cwd } = sessions[1];
    expect(args.join(' ')).toContain('ClaudeInChromeDomain(www.mza.cz)');
    expect(args.join(' ')).not.toMatch(/[=,]AskUserQuestion|switch_browser|dontAsk/);
    expect(args.join(' ')).toMatch(/--disallowedTools=\S*mcp__claude-in-chrome__browser_batch/);
    expect(args.slice(-2)).toEqual(['--', expect.stringMatching(/T0001.* --dangerous words$/)]);
    expect([env.STROM_NONINTERACTIVE, Boolean(env.STROM_SESSION), cwd]).toEqual([
      undefined,
      true,
      research.dir,
    ]);
  });

  test('shows in the status line how many tasks wait, unless the user has a line of their own', async () => {
    addTaskAt('https://digi.archives.cz');
    await computer.ok('task', 'wait', 'T1', '--images', 'B1:12');
    await computer.terminal(['chat'], { env: { LANG: 'de_DE.UTF-8' } });
    put(join(computer.env.HOME, '.claude/settings.json'), '{ "statusLine": { "command": "date" } }');
    await computer.terminal(['chat']);

    const [ours, theirs] = claude.sessions().map(({ args, env }) => ({
      env,
      ...JSON.parse(args.find((arg) => arg.startsWith('--settings=')).replace('--settings=', '')),
    }));
    const lineIn = (cwd) => start('sh', ['-c', ours.statusLine.command], { env: ours.env, cwd });
    for (const cwd of [research.dir, computer.dir]) expect((await lineIn(cwd)).stdout).toBe('Wartet: 1\n');
    expect([ours, theirs].map((session) => Object.keys(session))).toEqual([
      ['env', 'statusLine', 'hooks'],
      ['env', 'hooks'],
    ]);
  });

  test('needs a terminal', async () => {
    expect((await computer.spawn(['chat'])).code).toBe(4);
  });
});
