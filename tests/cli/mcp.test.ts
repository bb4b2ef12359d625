import { rmSync } from 'node:fs';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeSetting } from '../../native-host/store/settings.ts';
import { GOOD_KEY } from '../practice/search-services.ts';
import { mcpClient } from '../rig/mcp-client.ts';
import { BOOKS, onlineResearch } from '../rig/online-research.ts';
import { sleep, until } from '../rig/until.ts';

let online;
beforeAll(async () => (online = await onlineResearch()));
afterAll(() => online.close());

const sizeOf = async ({ data }) => {
  const { width, height } = await sharp(Buffer.from(data, 'base64')).metadata();
  return [width, height];
};

test('the official client lists and calls the tools that reach an archive', async () => {
  const { computer } = online;
  const client = await mcpClient(computer);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining([
      'check',
      'fetch',
      'search',
      'save',
      'view',
      'download',
      'wait',
      'pages',
      'note',
      'done',
      'searched',
      'task',
      'repo',
      'recordset',
      'coverage',
      'move',
      'withdraw',
    ]),
  );

  expect((await client.call('check', { url: 'familysearch.org' })).json).toMatchObject({
    outcome: 'deny',
    code: 'forbidden',
  });
  const page = await client.call('fetch', { url: 'https://blog.example/anna' });
  expect([page.json.title, page.more[0].text]).toEqual([
    'Practice archive',
    expect.stringContaining('/anna'),
  ]);

  expect(await client.call('search', { query: 'Anna' })).toMatchObject({
    isError: true,
    json: { code: 'no-connection' },
  });
  await computer.run(['web', 'connection', 'add', 'staan'], { input: GOOD_KEY });
  await computer.terminal(['web', 'config', '--connection', 'staan']);
  expect((await client.call('search', { query: 'Anna' })).json.results).toHaveLength(3);

  expect((await client.call('wait', { task: 'T1', images: 'B1:4-5' })).json.state).toBe('waiting');
  const heard = [];
  const got = await client.call(
    'download',
    { task: 'T1', from: `https://${BOOKS}/manifest` },
    { onprogress: ({ message }) => heard.push(message) },
  );
  expect(got.json).toMatchObject({ taken: [{ image: '4' }, { image: '5' }], woken: ['T0001'] });
  expect([heard.at(-1), await sizeOf(got.more[0])]).toEqual(['Downloading image 5 (2 of 2)', [600, 400]]);

  rmSync(got.json.taken[0].path);
  const again = await client.call('download', {
    task: 'T1',
    images: 'B1:4-5',
    from: `https://${BOOKS}/manifest`,
  });
  expect([again.json.missing, await sizeOf(again.more[0])], 'it is fetched again').toEqual([[], [600, 400]]);
  expect((await client.call('move', { from: 'B1:4', to: 'B1:3' })).json.moved).toHaveLength(1);
  expect((await client.call('withdraw', { images: 'B1:3' })).json.withdrawn).toEqual(['B0001:3']);
  expect((await client.call('coverage', { id: 'B1' })).json.savedOnly).toBe('5');
  const back = await client.call('download', { task: 'T1', from: `https://${BOOKS}/manifest` });
  expect(back.json.woken).toEqual(['T0001']);

  const part = await client.call('view', { image: 'B1:5', region: '0,0,200,100', rotate: 90 });
  expect(await sizeOf(part.more[0])).toEqual([100, 200]);
  // With a browser it is called in tests/browser/save-whole.test.ts.
  const saved = await client.call('save', { task: 'T1', image: 6 });
  expect(saved).toMatchObject({
    isError: true,
    json: (await computer.agent('media', 'save', 'T1', '--image', '6')).json,
  });
});

test('the tools that write answer as their commands do, and refuse what those refuse', async () => {
  const { computer } = online;
  const client = await mcpClient(computer, { STROM_NONINTERACTIVE: '1' });
  const { id } = (await client.call('task', { what: 'House #12', where: ['B1'] })).json;
  expect((await client.call('note', { task: id, text: 'č.\u00a012' })).json).toEqual(
    await computer.ok('task', 'show', id),
  );
  const search = await client.call('searched', { query: '#12', result: 'negative', task: id });
  expect([search.json]).toEqual(await computer.ok('search', 'list', '--task', id));

  await client.call('wait', { task: id, check: 'https://blog.example/#terms' });
  const refused = [
    ['done', { task: id }, 'needs-human'],
    ['note', { task: id, text: ' ' }, 'usage'],
    ['searched', { query: 'Anna', result: 'found', images: 'B9:1' }, 'not-found'],
    ['task', { what: 'Anna', where: 'B9' }, 'not-found'],
    ['recordset', { place: 'Lhota' }, 'usage'],
    ['pages', { recordset: 'B1', at: 'https://other.example/#1' }, 'needs-permission'],
  ];
  for (const [tool, input, code] of refused)
    expect(await client.call(tool, input), tool).toMatchObject({ isError: true, json: { code } });
  const archive = await client.call('repo', {
    name: 'Blog',
    url: 'https://claimed.example',
    automation: 'allowed',
  });
  expect(archive.json).toMatchObject({ automation: 'allowed', tier: expect.not.stringMatching(/^allowed$/) });
});

test.for([
  ['download', { task: 'T1', images: 'B1:21-23', from: `https://${BOOKS}/stalls/download/{n}.jpg` }],
  ['fetch', { url: `https://${BOOKS}/stalls/fetch/21` }],
])('cancelling %s hangs up on the archive, and asks it for no more', async ([tool, input]) => {
  const { computer, archive } = online;
  const stopping = new AbortController();
  const paths = new RegExp(`^/stalls/${tool}/`);
  let hungUp = false;
  archive.route(BOOKS, paths, (request, response) => {
    response.on('close', () => (hungUp = true));
    response.write('The start', () => stopping.abort());
  });
  const client = await mcpClient(computer);
  await expect(client.call(tool, input, stopping)).rejects.toThrow(/abort/);
  await until(() => hungUp, 'the connection to close');
  await sleep(500);
  expect(archive.requests(BOOKS, paths)).toHaveLength(1);
  expect((await computer.ok('task', 'show', 'T1')).state).toBe('open');
});

test('no tool gets round a limit, a folder or a page check', async () => {
  const { computer, machine, archive } = online;
  writeSetting(machine, 'web.perHost', 1);
  const client = await mcpClient(computer, { STROM_NONINTERACTIVE: '1' });
  await client.call('fetch', { url: 'once.example/1' });
  expect((await client.call('fetch', { url: 'once.example/2' })).json.code).toBe('session-limit');
  expect(archive.requests('once.example', /\d/)).toHaveLength(1);
  expect((await client.call('fetch', { url: 'blog.example', to: computer.dir })).json.code).toBe(
    'needs-human',
  );
  await client.call('wait', { task: 'T1', check: 'https://blog.example/terms' });
  expect((await client.call('wait', { task: 'T1', images: 'B1:4' })).json.code).toBe('needs-human');
  expect(await client.callTool({ name: 'check', arguments: { url: 'a.example', robots: '' } })).toMatchObject(
    { isError: true },
  );
});
