import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { storeSiteLimits } from '../../native-host/store/site-limits.ts';
import { findConnection } from '../../native-host/web/search-connections.ts';
import { pageJpeg } from '../practice/iiif-book.ts';
import { GOOD_KEY } from '../practice/search-services.ts';
import { AGENT } from '../rig/computer.ts';
import { runInProcess } from '../rig/in-process.ts';
import { BOOKS, onlineResearch } from '../rig/online-research.ts';
import { until } from '../rig/until.ts';

let archive, computer, machine, close;
beforeAll(async () => ({ archive, computer, machine, close } = await onlineResearch({ seconds: 0.2 })));
afterAll(() => close());

/** For a command that asks no site, and so needs no process that trusts the practice archive's certificate. */
const offline = (args, options) => runInProcess(computer, [...args, '--json'], options);
const agent = (...args) => offline(args, { env: AGENT });
const human = (...args) => offline(args, { terminal: true });

/** Adds a connection to Staan at the terminal, and types the keys at its prompt. */
async function humanAdds(words, keys) {
  const prompt = computer.terminal(['web', 'connection', 'add', ...words.split(' ')]);
  let shown = '';
  prompt.child.stdout.on('data', (text) => (shown += text));
  await until(() => /Staan/.test(shown.replace(/[^A-Za-z]/g, '')), 'the prompt');
  prompt.child.stdin.write(keys);
  return prompt;
}

test('web fetch goes over HTTPS, says who it is, and prints where the page and its text are', async () => {
  const { stdout } = await computer.run(['web', 'fetch', 'blog.example/a/b?c'], { env: AGENT });
  const [, path, textPath] = /File: (.*)\nText: (.*)/.exec(stdout);
  expect(path).toContain(join(computer.cwd, 'web/blog.example/a/b@queries/c@'));
  expect(readFileSync(join(computer.cwd, 'web/blog.example/a/b'))).toEqual(readFileSync(path));
  expect(readFileSync(textPath, 'utf8')).toBe('# Practice archive\n\n/a/b?c\n');
  expect(archive.log.at(-1)).toMatchObject({
    secure: true,
    headers: { 'user-agent': expect.stringMatching(/^strom\//) },
  });
  expect(await computer.agent('web', 'fetch', 'blog.example/scan.jpg')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('image-by-fetch'),
  });
});

test("with no research it needs a folder, and that may be no research's", async () => {
  const fetchTo = async (...to) =>
    (
      await computer.run(['web', 'fetch', 'blog.example/p', ...to, '--json'], {
        cwd: computer.dir,
        env: AGENT,
      })
    ).json;
  expect((await fetchTo()).code).toBe('no-research');
  expect((await fetchTo('--to', computer.cwd)).code).toBe('other-research');
  expect((await fetchTo('--to', 'pages')).path).toBe(join(computer.dir, 'pages/blog.example/p'));
});

test('a key comes from stdin or a prompt, and is never printed', async () => {
  const said = [
    await computer.run(['web', 'connection', 'add', 'brave', '--json'], { input: `\ufeff${GOOD_KEY}\r\n` }),
  ];
  expect(said[0].json).toEqual({ id: 'brave', provider: 'brave', language: 'en', region: 'us' });

  said.push(await humanAdds('staan --language de --region de', `${GOOD_KEY}\r`));
  said.push(await computer.terminal(['web', 'config', '--connection', 'staan']));
  said.push(await computer.agent('web', 'search', 'Anna', 'Novák'));
  expect(said.at(-1).json.results[0]).toMatchObject({ tier: 'allowed' });
  expect((await computer.agent('web', 'search', 'hurry')).code).toBe(7);

  for (const args of [
    ['list'],
    ['add', 'brave', `--key=${GOOD_KEY}`],
    ['add', 'brave', GOOD_KEY],
    ['add', GOOD_KEY],
    ['remove', 'staan'],
  ])
    said.push(await computer.agent('web', 'connection', ...args));
  expect(said.slice(-5).map(({ code }) => code)).toEqual([0, 2, 2, 2, 0]);
  expect((await computer.ok('web', 'config')).connectionMissing).toBe(true);
  expect(said.map(({ stdout, stderr }) => stdout + stderr).join()).not.toContain(GOOD_KEY);
});

test('only the human replaces a connection, or gives its id to another while a research has chosen it', async () => {
  const add = (words, input) =>
    offline(['web', 'connection', 'add', ...words.split(' ')], { env: AGENT, input });
  const stored = () => findConnection(machine, 'mine');
  expect((await add('staan --id mine --language de --region de', 'first')).code).toBe(0);
  await human('web', 'config', '--connection', 'mine');

  expect((await add('staan --id mine', 'theirs')).json.code).toBe('connection-exists');
  expect((await add('staan --id Mine --replace', 'theirs')).code).toBe(4);
  expect(stored().key).toBe('first');
  await humanAdds('staan --id mine --replace', 'second\r');
  expect(stored()).toMatchObject({ key: 'second', language: 'de', region: 'de' });

  await agent('web', 'connection', 'remove', 'mine');
  expect([(await add('brave --id mine', 'theirs')).code, stored()]).toEqual([4, undefined]);
  await humanAdds('staan --id mine', 'third\r');
  expect(stored().key).toBe('third');
});

test('the agent narrows web access, and only the human widens or removes it', async () => {
  const narrowed = await agent(
    'web',
    'config',
    '--sites',
    'Blog.example, *.example.org',
    '--ask-fetch',
    'on',
  );
  expect(narrowed.json).toMatchObject({ sites: ['blog.example', '*.example.org'], askFetch: true });
  for (const args of [
    ['config', '--sites', 'all'],
    ['config', '--remove'],
    ['fetch', 'blog.example'],
  ])
    expect((await agent('web', ...args)).code).toBe(4);
  await human('web', 'config', '--remove');
  expect(await computer.ok('web', 'config')).toMatchObject({
    fetch: false,
    search: false,
    sites: [],
    connection: null,
  });
});

test.each([
  ['SIGKILL', 1],
  ['SIGINT', 11],
])('a download ended by %s resumes with no image requested twice', async (signal, first) => {
  archive.log.length = 0;
  const args = [
    'media',
    'fetch',
    'T1',
    '--images',
    `B1:${first}-${first + 3}`,
    '--from',
    `https://${BOOKS}/manifest`,
  ];
  const run = computer.run([...args, '--json'], { env: AGENT });
  archive.route(BOOKS, new RegExp(`^/iiif/p${first + 1}/`), async (request, response) => {
    // This holds the run before the third image, however busy the computer is.
    storeSiteLimits(machine, BOOKS, { seconds: 600 });
    const jpeg = await pageJpeg(first + 1);
    response.write(jpeg.subarray(0, 1000));
    if (signal === 'SIGINT') run.child.kill(signal);
    response.end(jpeg.subarray(1000));
  });
  if (signal === 'SIGKILL') {
    await until(async () => (await offline(['media', 'list'])).json.length === 2, 'two images');
    run.child.kill(signal);
  }
  expect((await run).code).not.toBe(0);

  storeSiteLimits(machine, BOOKS, { seconds: 0.2 });
  // As if the ten minutes for which a killed run had booked its next slot had passed.
  machine.db.run("DELETE FROM ledger WHERE state = 'reserved'");
  const { taken } = (await computer.agent(...args)).json;
  for (const { image, path } of taken) expect(readFileSync(path).equals(await pageJpeg(image))).toBe(true);
  const asked = archive.requests(BOOKS, /^\/(iiif|manifest)/);
  expect([taken.length, asked.length, new Set(asked.map(({ path }) => path)).size]).toEqual([4, 5, 5]);
  for (const [index, { time }] of asked.slice(1).entries())
    expect(time - asked[index].time).toBeGreaterThanOrEqual(200);
});
