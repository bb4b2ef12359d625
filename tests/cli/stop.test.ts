import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { copyFoldersOf } from '../../native-host/platform/home.ts';
import { storeSiteLimits } from '../../native-host/store/site-limits.ts';
import { isStopped, liftStop, storeStop } from '../../native-host/store/stop.ts';
import { pageJpeg } from '../practice/iiif-book.ts';
import { computerForTest } from '../rig/backups.ts';
import { AGENT } from '../rig/computer.ts';
import { put } from '../rig/files.ts';
import { before, CHROME, recorded, runHook } from '../rig/hook-events.ts';
import { mcpClient } from '../rig/mcp-client.ts';
import { BOOKS, onlineResearch } from '../rig/online-research.ts';
import { scriptedClaude } from '../rig/scripted-claude.ts';
import { until } from '../rig/until.ts';

const ARCHIVE = 'https://portal.nacr.cz/';

test('anyone stops, every verdict is then a refusal, and only the human resumes', async () => {
  const computer = computerForTest();
  const urls = [ARCHIVE, 'https://www.mza.cz/scan.jpg', 'https://www.familysearch.org/robots.txt'];
  const codes = () =>
    Promise.all(
      urls.flatMap((url) => ['fetch', 'browser', 'download'].map((way) => computer.codeAt(url, way))),
    );
  const usual = await codes();
  expect(usual).not.toContain('stopped');

  for (let times = 0; times < 2; times++)
    expect((await computer.agent('stop')).json).toMatchObject({ stopped: true });
  expect(new Set(await codes())).toEqual(new Set(['stopped']));
  expect((await computer.agent('net', 'web', '--check', ARCHIVE)).json).toMatchObject({ outcome: 'deny' });
  expect((await computer.agent('doctor')).json.checks[0]).toMatchObject({
    state: 'stopped',
    hint: expect.stringContaining('resume'),
  });

  expect(await computer.agent('resume')).toMatchObject({ code: 4 });
  expect(await computer.agent('config', 'set', 'stopped', '--standard')).toMatchObject({ code: 2 });
  expect(await computer.codeAt(ARCHIVE)).toBe('stopped');
  expect(await computer.asHuman('resume')).toEqual({ stopped: false, wasStopped: true });
  expect(await codes()).toEqual(usual);
  expect((await computer.agent('resume')).json).toEqual({ stopped: false, wasStopped: false });
  expect((await computer.agent('doctor')).json.checks.map(({ state }) => state)).not.toContain('stopped');
});

test('restoring a backup from before the Stop does not end it', async () => {
  const computer = computerForTest();
  await computer.startResearch();
  const file = join(computer.dir, 'backup.zip');
  await computer.ok('backup', '--to', file);
  await computer.ok('stop');
  await computer.asHuman('restore', file, '--dir', join(computer.dir, 'Restored'));
  expect(await computer.codeAt(ARCHIVE)).toBe('stopped');
});

test.each(['--restore-rules', '--fresh-rules'])(
  'it outlasts the loss of the data folder and doctor %s',
  async (flag) => {
    const computer = computerForTest();
    computer.run = computer.spawn;
    await computer.ok('archives', 'add', 'closed.example', '--tier', 'manual');
    await computer.ok('stop');
    rmSync(computer.home, { recursive: true });
    expect((await computer.terminal(['doctor', flag, '--json'])).json).toMatchObject({ mended: 'rules' });
    expect(await computer.codeAt(ARCHIVE)).toBe('stopped');
  },
);

test('it can be made while the store is damaged, or nothing can be written beside the data folder', async () => {
  const computer = computerForTest();
  put(join(computer.home, 'strom-guard.db'), 'no database '.repeat(5000));
  expect(await computer.ok('stop')).toEqual({ stopped: true, silentBrowsers: null });
  liftStop(computer.home);
  const [, beside] = copyFoldersOf(computer.home);
  rmSync(beside, { recursive: true });
  put(beside, 'a file in the way');
  storeStop(computer.home);
  expect(isStopped(computer.home)).toBe(true);
});

test('the hook ends the work of an agent at archives, in the browser and in a research, and no other', async () => {
  const computer = computerForTest();
  const outside = { cwd: computer.dir };
  const codeOf = async (tool, input, options = {}) =>
    (await runHook(computer, before(tool, input), options)).code;
  await computer.startResearch();
  await computer.ok('stop');

  const refused = await runHook(computer, before('WebFetch', { url: ARCHIVE }), outside);
  expect(refused).toMatchObject({
    decision: 'deny',
    code: 'stopped',
    words: expect.stringContaining('End your work'),
  });
  expect(await codeOf(`${CHROME}navigate`, { url: 'https://docs.example/' }, outside)).toBe('stopped');
  expect(await codeOf(`${CHROME}tabs_create_mcp`, {}, outside)).toBe('stopped');
  expect(await codeOf('Bash', { command: `curl ${ARCHIVE}` }, outside)).toBe('stopped');
  expect(await codeOf('WebSearch', { query: 'Novák' })).toBe('stopped');
  expect(await codeOf('WebFetch', { url: 'https://docs.example/' })).toBe('stopped');
  for (const folder of copyFoldersOf(computer.home))
    expect(await codeOf('Bash', { command: `rm ${join(folder, 'stopped')}` })).toBe('own-files');
  expect((await runHook(computer, recorded('SessionStart'))).words).toContain(
    'The human has stopped the agent',
  );

  expect(await codeOf('Bash', { command: 'strom task note T1 "Stopped at image 41"' })).toBeUndefined();
  expect(await codeOf('WebFetch', { url: 'https://docs.example/' }, outside)).toBeUndefined();
  expect(await codeOf('WebSearch', { query: 'vitest' }, outside)).toBeUndefined();
});

describe("strom's own requests", () => {
  async function online(options) {
    const research = await onlineResearch(options);
    onTestFinished(research.close);
    const { computer } = research;
    const download = () =>
      computer.agent(
        'media',
        'fetch',
        'T1',
        '--images',
        'B1:1-3',
        '--from',
        `https://${BOOKS}/scans/{n}.jpg`,
      );
    const paths = () => research.archive.requests(BOOKS, /^\/(?!robots)/).map(({ path }) => path);
    const filed = async () => (await computer.ok('media', 'list')).length;
    return { ...research, download, paths, filed };
  }

  test('none leaves, not even for robots.txt, by a command or over MCP', async () => {
    const { archive, computer, download } = await online();
    const url = `https://${BOOKS}/page`;
    await computer.ok('stop');
    expect((await download()).json.code).toBe('stopped');
    expect(await computer.agent('web', 'fetch', url)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('"stopped"'),
    });
    expect((await computer.agent('media', 'save', 'T1', '--image', '1')).json.code).toBe('stopped');
    const client = await mcpClient(computer, AGENT);
    expect(await client.call('fetch', { url })).toMatchObject({ isError: true, json: { code: 'stopped' } });
    expect((await client.call('check', { url })).json.code).toBe('stopped');
    expect(archive.log).toEqual([]);
    expect((await computer.ok('task', 'show', 'T1')).state).toBe('open');

    liftStop(computer.home);
    await computer.ok('web', 'fetch', url);
    expect(archive.log.map(({ path }) => path)).toEqual(['/robots.txt', '/page']);
  });

  test('a download ends in the midst of a long wait, keeps what it has, and can go on later', async () => {
    const { computer, machine, download, paths, filed } = await online({ seconds: 600 });
    const downloading = download();
    await until(async () => (await filed()) === 1, 'the first image');
    await computer.ok('stop');
    expect((await downloading).json).toMatchObject({ code: 'stopped', missing: ['2', '3'], refused: [] });
    expect([paths(), await filed()]).toEqual([['/scans/1.jpg'], 1]);

    liftStop(computer.home);
    storeSiteLimits(machine, BOOKS, { seconds: 0.1 });
    expect((await download()).json.missing).toEqual([]);
    expect(paths()).toEqual(['/scans/1.jpg', '/scans/2.jpg', '/scans/3.jpg']);
  });

  test.each([
    ['before its answer', () => {}],
    ['amid its answer', (response, bytes) => response.write(bytes.subarray(0, 5000))],
  ])('an image and a page that are on their way are given up %s', async (_, begin) => {
    const { archive, computer, download, paths } = await online();
    const bytes = { '/scans/1.jpg': await pageJpeg(1), '/page': Buffer.alloc(9000, 'a') };
    archive.route(BOOKS, /^\/(?:scans|page)/, ({ url }, response) => begin(response, bytes[url]));
    archive.route('blog.example', /^\/page/, ({ url }, response) => begin(response, bytes[url]));
    const working = [download(), computer.agent('web', 'fetch', 'https://blog.example/page')];
    await until(
      () => paths().length === 1 && archive.requests('blog.example', /page/).length === 1,
      'both requests',
    );
    await computer.ok('stop');
    expect((await Promise.all(working)).map(({ json }) => json.code)).toEqual(['stopped', 'stopped']);
    expect(paths()).toEqual(['/scans/1.jpg']);
  });
});

describe.skipIf(process.platform === 'win32')('a run', () => {
  async function withTasks() {
    const computer = computerForTest();
    const claude = scriptedClaude(computer);
    await computer.startResearch();
    await computer.ok('recordset', 'add', 'Births', '--url', `${ARCHIVE}book`);
    for (const what of ['Find Anna', 'Find Jan']) await computer.ok('task', 'add', what, '--where', 'B1');
    return { computer, claude };
  }

  test('ends its agent, says why, starts no other, and the next run takes the task up', async () => {
    const { computer, claude } = await withTasks();
    claude.follow({ T0001: [{ hang: true }] });
    const running = computer.spawn(['run', '--json']);
    await until(() => claude.sessions().length === 1, 'the session', 60_000);
    await computer.ok('stop');
    const { code, json: report } = await running;
    expect([code, report]).toMatchObject([
      0,
      { ending: 'stopped', stopped: [{ id: 'T0001', code: 'stopped' }], open: ['T0002'] },
    ]);
    expect(readFileSync(report.path, 'utf8')).toMatch(/you stopped the agent[^]*resume/);
    expect(() => process.kill(claude.sessions()[0].pid, 0)).toThrow(/ESRCH/);

    expect(await computer.spawn(['run', '--json'])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('"stopped"'),
    });
    expect(claude.sessions()).toHaveLength(1);

    await computer.asHuman('resume');
    claude.follow({ T0001: [{ strom: ['task', 'done', 'T1', '--result', 'Found.'] }] });
    expect((await computer.spawn(['run', '--task', 'T1', '--json'])).json.done).toMatchObject([
      { id: 'T0001' },
    ]);
  });

  test('takes back a wait with which the agent answered the Stop', async () => {
    const { computer, claude } = await withTasks();
    claude.follow({
      T0001: [
        { strom: ['media', 'save', 'T1', '--image', '4'], answer: '{"code": "stopped"}', failed: true },
        { strom: ['task', 'wait', 'T1', '--images', 'B1:4'] },
        { hang: true },
      ],
    });
    const running = computer.spawn(['run', '--json']);
    await until(() => claude.sessions().length === 1, 'the session', 60_000);
    expect((await computer.ok('task', 'show', 'T1')).state).toBe('waiting');
    await computer.ok('stop');
    expect((await running).json).toMatchObject({ ending: 'stopped', waiting: [] });
  });
});
