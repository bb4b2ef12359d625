import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { storeSiteLimits } from '../../native-host/store/site-limits.ts';
import { sendJpeg } from '../practice/scan-server.ts';
import { checkMarks, scan } from '../practice/scans.ts';
import { wholeScan } from '../practice/viewers.ts';
import { AGENT } from '../rig/computer.ts';
import { mcpClient } from '../rig/mcp-client.ts';
import { expectEachOnce, savedBy, sha256, startSaving } from '../rig/saving.ts';
import { until } from '../rig/until.ts';

let stage;
beforeAll(async () => void (stage = await startSaving()));
afterEach(() => stage.closeTabs());
afterAll(() => stage?.close());

const pagesOf = (book) => book.asked(/^\/viewer/).map((path) => path.split('/').at(-1));

test("a range is turned at the archive's pace, and saving it again asks for nothing", async () => {
  const book = await stage.newBook();
  storeSiteLimits(stage.machine, book.host, { seconds: 2 });
  const { saved } = savedBy(await book.saveImage('40-42', `${book.origin}/viewer/img-book/40`));
  for (const { image, sha256: hash } of saved)
    expect(hash).toBe(sha256(await wholeScan(Number(image)).jpeg()));
  expect([saved.length, pagesOf(book), book.state()]).toEqual([3, ['40', '41', '42'], 'open']);
  const times = stage.archive.requests(book.host, /^\/viewer/).map(({ time }) => time);
  for (const [at, time] of times.slice(1).entries()) expect(time - times[at]).toBeGreaterThanOrEqual(2000);

  await stage.closeTabs();
  // So that judging the address would have to ask for it.
  stage.machine.db.run('DELETE FROM robots');
  const before = book.asked(/./);
  expect(savedBy(await book.saveImage('40-42')).saved).toMatchObject(Array(3).fill({ alreadyFiled: true }));
  expect(book.asked(/./)).toEqual(before);
});

test("a range of tiled scans ends with the viewer's list, and leaves the task open", async () => {
  const book = await stage.newBook({ path: '/viewer/osd-book/1?size=1001x703' });
  const { json } = await book.saveImage('299-302');
  expect(json).toMatchObject({
    code: 'no-such-image',
    missing: ['301', '302'],
    saved: [{ image: '299' }, { image: '300' }],
  });
  for (const { image, view } of json.saved)
    expect(await checkMarks(view.path, scan(Number(image), 1001, 703))).toMatchObject({
      width: 1001,
      wrong: [],
    });
  expectEachOnce(book.asked());
  expect(book.state()).toBe('open');
});

test('a range into a folder opens its book once', async () => {
  const book = await stage.newBook();
  const dir = join(stage.computer.dir, 'scans');
  const at = `${book.origin}/viewer/img-book/50`;
  savedBy(await stage.computer.agent('media', 'save', '--image', '50-52', '--at', at, '--to', dir));
  expect([readdirSync(dir), pagesOf(book)]).toEqual([
    ['50.jpg', '51.jpg', '52.jpg'],
    ['50', '51', '52'],
  ]);
});

test('a cancelled MCP call files nothing more, and frees the browser', async () => {
  const [book, next] = [await stage.newBook({ path: '/viewer/img-book/60' }), await stage.newBook()];
  const stopping = new AbortController();
  let release;
  stage.archive.route(book.host, /^\/scans\/.*\/61\.jpg$/, async (request, response) => {
    const bytes = await wholeScan(61).jpeg();
    release = () => sendJpeg(response, bytes);
    stopping.abort();
  });
  const client = await mcpClient(stage.computer, AGENT);
  await expect(client.call('save', { task: book.task, image: '60-63' }, stopping)).rejects.toThrow(/abort/);
  await until(async () => (await next.save(next.viewer('img'))).code === 0, 'the next save to be taken');
  release();
  savedBy(await next.saveImage(70, `${next.origin}/viewer/img/70`));
  expect([book.filed().map(({ number }) => number), pagesOf(book), book.state()]).toEqual([
    ['60'],
    ['60', '61'],
    'open',
  ]);
});
