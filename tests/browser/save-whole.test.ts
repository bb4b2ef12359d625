import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { sendPage } from '../practice/archive.ts';
import { scanPath, sendJpeg } from '../practice/scan-server.ts';
import { checkMarks } from '../practice/scans.ts';
import { archivePage, wholeScan } from '../practice/viewers.ts';
import { AGENT } from '../rig/computer.ts';
import { mcpClient } from '../rig/mcp-client.ts';
import { expectWhole, savedBy, sha256, startSaving } from '../rig/saving.ts';
import { until } from '../rig/until.ts';

let stage;
beforeAll(async () => void (stage = await startSaving()));
afterEach(() => stage.closeTabs());
afterAll(() => stage?.close());

const scanAt = (image) => `${scanPath(image, 2000, 1400)}.jpg`;
const showing = (src) => archivePage(`<img src="${src}" width="600">`);

describe('a whole image is saved byte for byte, at no request of ours', () => {
  test("from the agent's own tab, and the task returns", async () => {
    const book = await stage.newBook();
    await stage.agent.open(book.viewer('img'));
    const before = book.asked();
    const tabs = (await stage.agent.tabs()).length;

    const saved = await expectWhole(await book.save(book.viewer('img')), wholeScan(book.image));

    expect(before).toContain(scanAt(book.image));
    expect(book.asked()).toEqual(before);
    expect(await stage.agent.tabs()).toHaveLength(tabs);
    expect(saved).toMatchObject({ width: 2000, height: 1400, woken: [book.task] });
    expect(book.filed()).toMatchObject([
      { number: String(book.image), source: { way: 'browser', url: book.viewer('img') } },
    ]);
    expect(book.state()).toBe('open');
  });

  test('an image opened directly', async () => {
    const book = await stage.newBook();
    await expectWhole(await book.save(book.origin + scanAt(book.image)), wholeScan(book.image));
    expect(book.asked(/jpg$/)).toHaveLength(1);
  });

  test('behind a login cookie, at a single-use address that redirects', async () => {
    const book = await stage.newBook();
    let used = false;
    stage.archive.route(book.host, /^\/book$/, (request, response) =>
      sendPage(response, showing('/ticket'), { headers: { 'set-cookie': 'reader=1; HttpOnly' } }),
    );
    stage.archive.route(book.host, /^\/ticket$/, (request, response) =>
      response.writeHead(302, { location: '/once' }).end(),
    );
    stage.archive.route(book.host, /^\/once$/, async (request, response) => {
      if (used || request.headers.cookie !== 'reader=1') return response.writeHead(403).end();
      used = true;
      sendJpeg(response, await wholeScan(book.image).jpeg());
    });
    await expectWhole(await book.save(`${book.origin}/book`), wholeScan(book.image));
    expect(book.asked(/once/)).toHaveLength(1);
  });

  test('an address that redirects is found again in the tab that the agent opened', async () => {
    const book = await stage.newBook();
    stage.archive.route(book.host, /^\/permalink$/, (request, response) =>
      response.writeHead(302, { location: book.viewer('img') }).end(),
    );
    await stage.agent.open(`${book.origin}/permalink`);
    await expectWhole(await book.save(`${book.origin}/permalink`), wholeScan(book.image));
    expect(book.asked(/permalink/)).toHaveLength(1);
  });

  test('a viewer that changes its address first and its picture later', async () => {
    const book = await stage.newBook();
    const next = book.image + 1;
    stage.archive.route(book.host, /^\/app/, (request, response) =>
      sendPage(
        response,
        `${showing(scanAt(book.image))}<button onclick="history.pushState(0, '', '/app/next');
        setTimeout(() => (document.images[1].src = '${scanAt(next)}'), 1500)">Next</button>`,
      ),
    );
    const tab = await stage.agent.open(`${book.origin}/app`);
    await stage.agent.click(tab, 'button');
    await expectWhole(await book.saveImage(next, `${book.origin}/app/next`), wholeScan(next));
    expect(book.asked(/^\/app/)).toEqual(['/app']);
  });
});

test('saves open their addresses in one tab, behind the others, and never in a tab of the human', async () => {
  const [first, second] = [await stage.newBook(), await stage.newBook()];
  savedBy(await first.save(first.viewer('img')));
  const own = await stage.tabAt(first.host);
  const human = await stage.humanTab(second.viewer('img'));
  await until(() => second.asked(/jpg$/).length >= 5);

  savedBy(await second.save(second.viewer('img')));

  const tabs = await stage.agent.tabs();
  expect(tabs.find(({ id }) => id === own.id)).toMatchObject({ url: second.viewer('img'), active: false });
  expect(second.asked(/^\/viewer/)).toHaveLength(2);
  expect(await human.evaluate(() => Symbol.for('strom.probe') in globalThis)).toBe(false);
  await human.close();
});

test('a region of a whole image is cut out, and neither starts nor ends a wait', async () => {
  const book = await stage.newBook();
  const region = { x: 250, y: 250, width: 700, height: 400 };
  const saved = savedBy(await book.save(book.viewer('img'), '--region', '250,250,700,400'));
  expect(await checkMarks(saved.path, wholeScan(book.image), region)).toMatchObject({
    width: 700,
    marks: 6,
    wrong: [],
  });
  expect([saved.woken, book.state()]).toEqual([[], 'open']);
});

test('another image under a number that is held takes --replace, and the first is kept', async () => {
  const book = await stage.newBook();
  const first = savedBy(await book.save(book.viewer('img')));
  const other = `${book.origin}/viewer/img/${book.image + 1}`;
  expect(savedBy(await book.save(book.viewer('img')))).toMatchObject({
    alreadyFiled: true,
    confirmed: false,
  });
  expect((await book.save(other)).json.code).toBe('number-taken');
  await expectWhole(await book.save(other, '--replace'), wholeScan(book.image + 1));
  const filed = book.filed();
  expect(filed.map(({ superseded }) => superseded === null)).toEqual([false, true]);
  expect(sha256(readFileSync(stage.research.path(filed[0].path)))).toBe(first.sha256);
});

test('--to writes DIR/N.jpg without a research, and refuses the same bytes under another number', async () => {
  const book = await stage.newBook();
  const dir = join(stage.computer.dir, 'other tool', 'inbox');
  const save = (number) =>
    stage.computer.run(
      ['media', 'save', '--image', number, '--at', book.viewer('img'), '--to', dir, '--json'],
      {
        cwd: stage.computer.dir,
      },
    );
  expect((await expectWhole(await save('040'), wholeScan(book.image))).path).toBe(join(dir, '40.jpg'));
  savedBy(await save('40'));
  expect((await save('41')).json.code).toBe('duplicate');
  expect(readdirSync(dir)).toEqual(['40.jpg']);
  expect(book.filed()).toEqual([]);
});

test('the MCP tool saves what the viewer shows, and comes back with a preview of that scan', async () => {
  const book = await stage.newBook();
  await stage.agent.open(book.viewer('img'));
  const client = await mcpClient(stage.computer, AGENT);

  const { json, more } = await client.call('save', {
    task: book.task,
    image: book.image,
    at: book.viewer('img'),
  });

  expect(json).toMatchObject({ width: 2000, woken: [book.task] });
  expect(book.filed()).toMatchObject([{ number: String(book.image) }]);
  const preview = await checkMarks(Buffer.from(more[0].data, 'base64'), wholeScan(book.image));
  expect(preview).toMatchObject({ width: 2000, wrong: [] });
  expect(preview.marks).toBeGreaterThan(0);
});
