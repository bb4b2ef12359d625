import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { writeSetting } from '../../native-host/store/settings.ts';
import { EXTENSION_ID, VERSION } from '../../protocol/identity.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { mountViewers } from '../practice/viewers.ts';
import { ROOT } from '../rig/computer.ts';
import { scriptedClaude } from '../rig/scripted-claude.ts';
import { startStage } from '../rig/stage.ts';
import { until } from '../rig/until.ts';

const PAGE = 'http://parish.example/viewer/img/40';

let stage, computer, claude;
beforeAll(async () => {
  stage = await startStage({ settings: { 'archive.pace': 0.1 } });
  mountViewers(stage.archive);
  computer = stage.computer;
  claude = scriptedClaude(computer);
});
afterAll(() => stage?.close());

async function startResearch(name, ...types) {
  await computer.startResearch(name);
  await computer.ok('recordset', 'add', 'Baptisms', '--url', PAGE);
  for (const type of types) await computer.ok('task', 'add', 'The baptism', '--where', 'B1', '--type', type);
}

const extensionState = async () =>
  (await computer.run(['doctor', '--json'])).json.checks.find(({ name }) => name === 'Extension').state;

test('a run asks for the permission in the window, and then saves through the browser', async () => {
  await startResearch('Asked', 'search');
  claude.follow({
    T0001: [
      { strom: ['media', 'save', 'T1', '--image', '40', '--at', PAGE] },
      { strom: ['task', 'done', 'T1'] },
    ],
  });
  const running = computer.terminal(['run']);
  await stage.answer('yes', 'browser');

  expect((await running).stdout).toMatch(/Keep the computer awake[^]*T0001 is done/);
  const [{ args, answers }] = claude.sessions();
  expect(args).toEqual(
    expect.arrayContaining(['--chrome', expect.stringContaining('ClaudeInChromeDomain(parish.example)')]),
  );
  expect(answers[0].code).toBe(0);
});

test.for([
  ['not-painted', () => ({ tool: 'mcp__strom-guard__save', answer: refuse.covered().message })],
  [
    'not-connected',
    () => ({ tool: 'mcp__claude-in-chrome__navigate', answer: 'Browser extension is not connected.' }),
  ],
])('after %s a run leaves the browser tasks open and goes on with the others', async ([code, step]) => {
  await stage.permit('parish.example');
  await startResearch(code, 'search', 'search', 'story');
  claude.follow({ T0001: [step()], T0003: [{ strom: ['task', 'done', 'T3'] }] });
  const before = claude.sessions().length;

  expect(await computer.ok('run')).toMatchObject({
    stopped: [
      { id: 'T0001', code },
      { id: 'T0002', code },
    ],
    done: [{ id: 'T0003' }],
  });
  const sessions = claude.sessions().slice(before);
  expect(sessions.map(({ env, args }) => [env.STROM_TASK, args.includes('--chrome')])).toEqual([
    ['T0001', true],
    ['T0003', false],
  ]);
});

test('a task that meets the limit of its session is finished by the next run, which counts afresh', async () => {
  await stage.permit('parish.example');
  await startResearch('Limited', 'search');
  const at = (image) => `http://parish.example/viewer/img/${image}`;
  const save = (image) => ({ strom: ['media', 'save', 'T1', '--image', String(image), '--at', at(image)] });
  writeSetting(stage.machine, 'web.perHost', 1);
  onTestFinished(() => writeSetting(stage.machine, 'web.perHost', 30));

  claude.follow({ T0001: [save(41), save(42)] });
  expect(await computer.ok('run')).toMatchObject({ stopped: [{ code: 'session-limit' }], waiting: [] });
  claude.follow({ T0001: [save(42), { strom: ['task', 'done', 'T1'] }] });
  await computer.ok('run');
  const codes = claude.sessions().map(({ answers }) => answers.map(({ code }) => code));
  expect(codes.slice(-2)).toEqual([
    [0, 1],
    [0, 0],
  ]);
  expect(stage.archive.requests('parish.example', /^\/viewer\/img\/42$/)).toHaveLength(1);
});

test('doctor tells an extension that is connected, silent, gone and of another version apart', async () => {
  expect(await extensionState()).toBe('ok');

  const host = stage.hostPid();
  process.kill(host, 'SIGSTOP');
  const whileStopped = await extensionState().finally(() => process.kill(host, 'SIGCONT'));
  expect(whileStopped).toBe('silent');

  await stage.browser.send('Extensions.uninstall', { id: EXTENSION_ID });
  await until(() => stage.hostPid() === undefined);
  expect(await extensionState()).toBe('not-connected');

  const older = join(computer.dir, 'older');
  cpSync(join(ROOT, 'dist/extension'), older, { recursive: true });
  for (const file of readdirSync(older, { recursive: true }).map((name) => join(older, name)))
    if (file.endsWith('.js') && statSync(file).isFile())
      writeFileSync(file, readFileSync(file, 'utf8').replaceAll(VERSION, '0.0.1'));
  await stage.browser.loadExtension(older);
  await stage.connected();
  expect(await extensionState()).toBe('outdated');
});
