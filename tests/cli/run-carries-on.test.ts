import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { fileImage } from '../../native-host/scans/intake/filing.ts';
import { Research } from '../../native-host/research/research.ts';
import { addTask, listTasks } from '../../native-host/research/tasks.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { storePermission } from '../../native-host/store/permissions.ts';
import { browserSessions } from '../../native-host/store/sessions.ts';
import { writeSetting } from '../../native-host/store/settings.ts';
import { PROTOCOL_VERSION, VERSION } from '../../protocol/identity.ts';
import { jpeg } from '../practice/saved-files.ts';
import { deskOf } from '../rig/desk.ts';
import { inProcessComputer } from '../rig/in-process.ts';
import { scriptedClaude } from '../rig/scripted-claude.ts';
import { standInHost } from '../rig/stand-in-host.ts';

const BOOK = 'https://www.mza.cz/actapublica/matrika/detail/1';

let computer, claude, research, told;
const done = (id) => ({ strom: ['task', 'done', id] });
const wait = (images = 'B1:40') => ({ strom: ['task', 'wait', 'T1', '--images', images] });
/** A wait that a save leaves behind, which the stream does not show. */
const leftBySave = { ...wait(), tool: 'Unseen' };
const refused = (code, hint = '') => ({
  tool: 'mcp__strom-guard__save',
  answer: JSON.stringify({ status: 'error', code, hint }),
  failed: true,
});
const states = () => listTasks(research).map(({ state }) => state);
const sessions = () => claude.sessions().map(({ env, args }) => [env.STROM_TASK, args.includes('--chrome')]);

beforeEach(async () => {
  computer = inProcessComputer();
  claude = scriptedClaude(computer);
  research = Research.create(new Machine(computer.home), join(computer.dir, 'Family'), 'Family');
  computer.cwd = research.dir;
  addTask(research, 'Find the baptism', 'search', [deskOf(research).book({ url: BOOK })]);
  storePermission(research.machine, 'mza.cz', { way: 'browser', detail: 'readable' });
  told = [];
  await standInHost(research.machine, (method) => {
    told.push(method);
    return { protocol: PROTOCOL_VERSION, version: VERSION, agentInstalled: true };
  });
});
afterEach(() => {
  research.db.close();
  research.machine.db.close();
  computer.remove();
});

describe.skipIf(process.platform === 'win32')('a run', () => {
  test.for([
    ['session-limit', 'session-limit'],
    ['resting', 'resting'],
    ['hourly-limit', 'hourly-limit'],
    ['busy', 'pace'],
    ['tab-hidden', 'not-painted'],
    ['window-minimised', 'not-painted'],
    ['not-painted', 'not-painted'],
  ])('after %s leaves the task open for the next run, and tries it once', async ([refusal, code]) => {
    claude.follow({ T0001: [leftBySave, refused(refusal)] });
    expect(await computer.ok('run', '--stay')).toMatchObject({ stopped: [{ code }], waiting: [] });
    expect([states(), sessions().length]).toEqual([['open'], 1]);
  });

  test('takes back the wait that the agent sets at a limit, unless only the human can get those images', async () => {
    claude.follow({ T0001: [refused('session-limit'), wait()] });
    expect((await computer.ok('run')).waiting).toEqual([]);
    deskOf(research).book({ url: 'https://digi.archives.cz/da/book' });
    claude.follow({ T0001: [refused('session-limit'), wait('B2:7')] });
    expect(await computer.ok('run')).toMatchObject({ stopped: [], waiting: [{ wait: { missing: ['7'] } }] });
  });

  test('leaves to the human an image whose refusal would come again', async () => {
    claude.follow({ T0001: [refused('busy'), leftBySave, refused('unknown-viewer')] });
    expect(await computer.ok('run')).toMatchObject({ stopped: [], waiting: [{ wait: { missing: ['40'] } }] });
  });

  test('lets a task that met a check for a human wait for that check', async () => {
    claude.follow({ T0001: [leftBySave, refused('human-check', `strom task wait T1 --check ${BOOK}`)] });
    expect((await computer.ok('run')).waiting).toMatchObject([{ wait: { kind: 'check', url: BOOK } }]);
  });

  test('that is stopped in the midst of a save leaves the task open, and no session behind', async () => {
    claude.follow({ T0001: [leftBySave, { hang: true }] });
    const running = computer.spawn(['run', '--json']);
    await vi.waitFor(() => expect(sessions()).toHaveLength(1), 30_000);
    const [{ env, args }] = claude.sessions();
    expect(args).toContain(`--session-id=${env.STROM_SESSION}`);
    expect(browserSessions(research.machine)).toMatchObject([{ id: env.STROM_SESSION }]);

    running.child.kill('SIGINT');
    expect((await running).json).toMatchObject({ stopped: [{ code: 'interrupted' }], waiting: [] });
    expect([browserSessions(research.machine), told.at(-1)]).toEqual([[], 'agent.ended']);
  });

  test('with an API key says so first, spends no session on scans, and does the rest', async () => {
    addTask(research, 'Write it up', 'story', []);
    addTask(research, 'Find the village', 'search', []);
    claude.follow({ T0002: [done('T2')], T0003: [done('T3')] }, { login: 'api_key' });
    expect((await computer.ok('run', '--plan')).noBrowser).toContain('API key');
    expect((await computer.run(['run'])).stdout).toMatch(/^.*API key.*claude auth login[^]*T0001 stays open/);
    expect(states()).toEqual(['open', 'done', 'done']);
    expect(sessions()).toEqual([
      ['T0002', false],
      ['T0003', false],
    ]);
  });

  test('without a browser reads the images that are in, once, and waits for no more', async () => {
    const source = { way: 'file', time: research.time() };
    await fileImage(research, { bytes: await jpeg(1), book: 1, number: '39', source }, 'refuse');
    const read = {
      strom: ['search', 'add', 'Marie', '--task', 'T1', '--images', 'B1:39', '--result', 'negative'],
    };
    claude.follow({ T0001: [read, wait()] }, { login: 'api_key' });
    for (let run = 0; run < 2; run++)
      expect(await computer.ok('run')).toMatchObject({
        stopped: [{ code: 'no-browser-tools' }],
        waiting: [],
      });
    expect(sessions()).toEqual([['T0001', false]]);
  });

  test("with an API key goes ahead with the user's other browser, which a story does not get", async () => {
    writeSetting(research.machine, 'agent.browserTools', 'mcp__my_browser__');
    addTask(research, 'Write it up', 'story', []);
    claude.follow(
      { T0001: [done('T1')], T0002: [done('T2')] },
      { login: 'api_key', servers: ['my browser'] },
    );
    expect(await computer.ok('run')).toMatchObject({ noBrowser: null, stopped: [] });
    const withheld = claude
      .sessions()
      .map(({ args }) => args.join(',').split(',').includes('mcp__my_browser'));
    expect(withheld).toEqual([false, true]);
  });
});

test.skipIf(process.platform === 'win32')(
  'a chat and doctor say that an API key has no browser',
  async () => {
    claude.follow({}, { login: 'api_key' });
    expect((await computer.terminal(['chat'])).stdout).toMatch(
      /API key.*no Claude in Chrome[^]*claude auth login/,
    );
    expect(claude.sessions()[0].args).toContain('--no-chrome');
    const saving = async () =>
      (await computer.run(['doctor', '--json'])).json.checks.find(({ name }) => name.startsWith('Browser ('))
        .state;
    expect(await saving()).toBe('login');
    writeSetting(research.machine, 'agent.browserTools', 'mcp__mine__');
    expect(await saving()).toBe('ready');
  },
);
