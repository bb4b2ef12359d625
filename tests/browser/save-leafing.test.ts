import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { sendPage } from '../practice/archive.ts';
import { scanPath } from '../practice/scan-server.ts';
import { scan } from '../practice/scans.ts';
import { tiledScan, wholeScan } from '../practice/viewers.ts';
import { expectRefused, expectStitched, expectWhole, savedBy, startSaving } from '../rig/saving.ts';
import { until } from '../rig/until.ts';

let stage;
beforeAll(async () => void (stage = await startSaving()));
afterEach(() => stage.closeTabs());
afterAll(() => stage?.close());

const SMALL = '?size=1001x703';
const small = (image) => scan(image, 1001, 703);
const counted = (book) =>
  stage.machine.db.get('SELECT count(*) AS opens FROM ledger WHERE site = ?', book.host).opens;

test('a book of 300 is opened once, listed, and turned through its viewer, each turn counted', async () => {
  const book = await stage.newBook({ path: `/viewer/osd-book/1${SMALL}` });
  await expectStitched(await book.saveImage(150), small(150));
  const before = book.asked();

  const list = savedBy(await stage.computer.agent('media', 'pages', book.id));
  expect(list).toMatchObject({ count: 300, position: 150, viewer: 'OpenSeadragon' });
  expect(list.pages[149]).toEqual({ position: 150, image: '150', label: '150', saved: true });
  expect(book.asked()).toEqual(before);

  await expectStitched(await book.saveImage(225), small(225));
  await expectStitched(await book.saveImage(1, `${book.origin}/viewer/osd-book/1${SMALL}`), small(1));
  expect((await book.saveImage(301)).json.code).toBe('no-such-image');
  expect(book.asked(/^\/viewer/)).toHaveLength(1);
  expect(counted(book)).toBe(4);
});

test('Mirador is saved at its address, and turned by its manifest', async () => {
  const book = await stage.newBook();
  const saved = await expectStitched(await book.save(book.viewer('mirador')), tiledScan(book.image));
  expect(saved.source.viewer).toBe('Mirador');
  await expectStitched(await book.saveImage(170), tiledScan(170));
  expect(savedBy(await stage.computer.agent('media', 'pages', book.id)).pages[1].label).toBe('pag. 2');
  expect(book.asked(/^\/viewer/)).toHaveLength(1);
});

test("a canvas is turned by the page's list", async () => {
  const book = await stage.newBook({ path: '/viewer/canvas/1' });
  await expectWhole(await book.saveImage(180), wholeScan(180));
  expect(book.asked(/^\/viewer/)).toHaveLength(1);
  expect(counted(book)).toBe(2);
});

test('a folio is not taken for the image at that position', async () => {
  const book = await stage.newBook();
  const options = ['1r', '1v', '2r'].map((folio) => `<option${folio === '1v' ? ' selected' : ''}>${folio}`);
  const html = `<img src="${scanPath(book.image, 2000, 1400)}.jpg" width="600"><select name="image">${options.join('')}</select>`;
  stage.archive.route(book.host, /^\/folios/, (_, response) => sendPage(response, html));
  expectRefused(await book.saveImage('2r', `${book.origin}/folios`), book, 'wrong-position');
  await expectWhole(await book.saveImage('1v', `${book.origin}/folios`), wholeScan(book.image));
});

test('a page that the agent went on to from an error page is not taken for the first address', async () => {
  const book = await stage.newBook();
  const first = book.viewer('img');
  let busy = true;
  stage.archive.route(book.host, new RegExp(`^/viewer/img/${book.image}$`), (_, response) =>
    sendPage(response, busy ? 'Busy' : `<img src="${scanPath(book.image, 2000, 1400)}.jpg" width="600">`, {
      status: busy ? 500 : 200,
    }),
  );
  const tab = await stage.agent.open(first);
  await stage.agent.evaluate(tab, (url) => void (location.href = url), `/viewer/img/${book.image + 1}`);
  await until(() => book.asked(/^\/scans/).length > 0);
  busy = false;
  await expectWhole(await book.save(first), wholeScan(book.image));
});

test('saving goes on after the worker has been restarted', async () => {
  const book = await stage.newBook();
  await expectWhole(await book.save(book.viewer('img')), wholeScan(book.image));
  await stage.stopWorker();
  await stage.agent.newTab();
  await stage.connected();
  const next = book.image + 1;
  await expectWhole(await book.saveImage(next, `${book.origin}/viewer/img/${next}`), wholeScan(next));
});

test('a list that goes to another page is turned too, and that counts once', async () => {
  const book = await stage.newBook({ path: '/viewer/img-book/1' });
  await expectWhole(await book.saveImage(190), wholeScan(190));
  await expectWhole(await book.saveImage(191), wholeScan(191));
  expect(book.asked(/^\/viewer/)).toHaveLength(3);
  expect(counted(book)).toBe(3);
});

test('a position that differs from the number is refused, until the book has that offset', async () => {
  const book = await stage.newBook();
  const at = book.viewer('osd-book', SMALL);
  const refused = await book.saveImage(book.image - 1, at);
  expectRefused(refused, book, 'wrong-position');

  const command = /strom (recordset set .*)$/.exec(refused.json.hint)[1];
  expect((await stage.computer.ok(...command.split(' '))).offset).toBe(1);
  await expectStitched(await book.saveImage(book.image - 1, at), small(book.image));
  await expectStitched(await book.saveImage(199), small(200));
});

test.for([
  ['Snímek 7 z 120', 'wrong-position'],
  ['<input value="7" size="3"> / 120', 'wrong-position'],
  ['Sign. 7/120', undefined],
])('a page that says %s', async ([words, code]) => {
  const book = await stage.newBook();
  const html = `<img src="${scanPath(book.image, 2000, 1400)}.jpg" width="600"><p>${words}</p>`;
  stage.archive.route(book.host, /^\/book$/, (request, response) => sendPage(response, html));
  const result = await book.saveImage(8, `${book.origin}/book`);
  if (code) expectRefused(result, book, code, /position 7/);
  else savedBy(result);
});

test('bytes that are filed under another number are refused: the viewer did not turn', async () => {
  const book = await stage.newBook();
  savedBy(await book.save(book.viewer('img')));
  const { json } = await book.saveImage(book.image + 1, book.viewer('img', '?page=next'));
  expect(json).toMatchObject({ code: 'duplicate', message: expect.stringContaining('did not turn') });
  expect(book.filed()).toHaveLength(1);
});

test('a viewer without a list is not turned', async () => {
  const book = await stage.newBook({ path: '/viewer/img/1' });
  expectRefused(await book.saveImage(2), book, 'no-page-list', /keeps no list/);
});
