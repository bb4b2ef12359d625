import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { sendPage } from '../practice/archive.ts';
import { scanPath } from '../practice/scan-server.ts';
import { scan } from '../practice/scans.ts';
import { wholeScan } from '../practice/viewers.ts';
import { expectRefused, expectStitched, expectWhole, savedBy, startSaving } from '../rig/saving.ts';

let stage;
beforeAll(async () => void (stage = await startSaving()));
afterEach(() => stage.closeTabs());
afterAll(() => stage?.close());

const UNCONFIRMED = { numberedBy: 'claim', confirmed: false };
const record = async (book, option) =>
  savedBy(await stage.computer.agent('recordset', 'set', book.id, option));

async function openAt(path) {
  const book = await stage.newBook({ path });
  await stage.agent.open(book.origin + path);
  return { book, at: book.origin + path };
}

test('"Page 2 of 10" on image 4 refuses another number and turns the viewer, and confirms nothing', async () => {
  const { book, at } = await openAt('/viewer/printed-pages/4?count=12&size=1001x703');
  const refused = await book.saveImage(3, at);
  expectRefused(refused, book, 'wrong-position', /position 2/);
  expect(refused.json.hint).toMatch(/printed on the page.*--count/);
  expect(await expectStitched(await book.saveImage(2, at), scan(4, 1001, 703))).toMatchObject(UNCONFIRMED);
  expect(await expectStitched(await book.saveImage(9), scan(11, 1001, 703))).toMatchObject(UNCONFIRMED);
});

test('a counter of pages confirms a number once the recorded count is its total', async () => {
  const { book, at } = await openAt('/viewer/kramerius/4?count=12&size=1002x703');
  expect(savedBy(await book.saveImage(4, at))).toMatchObject(UNCONFIRMED);
  await record(book, '--count=12');
  const saved = await expectStitched(await book.saveImage(9), scan(9, 1002, 703));
  expect(saved).toMatchObject({ numberedBy: 'viewer', confirmed: true });
});

test.for([
  ['<p>Page 2 of 10', false],
  ['<p>Seite <b>2 von 10</b>', false],
  ['<p class="page-number">2/10', false],
  ['<p><input value="2"> / 10 stran', false],
  ['<p>Image 2 of 10', true],
  ['<p class="page"><input value="2"> / 10 scans', true],
  ['<p>Page 2 of 3 <select name="page"><option>i<option selected>1r<option>1v</select>', true],
])('%s confirms: %s', async ([controls, confirmed]) => {
  const book = await stage.newBook();
  const page = `<img src="${scanPath(book.image, 2000, 1400)}.jpg" width="600">${controls}`;
  stage.archive.route(book.host, /^\/book/, (request, response) => sendPage(response, page));
  expect(savedBy(await book.saveImage(2, `${book.origin}/book`))).toMatchObject({ confirmed });
});

test('a known form of address outweighs a printed number, and confirms no picture that it did not bring', async () => {
  const book = await stage.newBook({ path: '/book?tx_dlf[page]=4' });
  const page = `<img src="${scanPath(204, 2000, 1400)}.jpg" width="600"><p>Page <input value="2"
    onchange="document.images[0].src = '${scanPath('', 2000, 1400)}' + (202 + Number(this.value)) + '.jpg'"> of 10`;
  stage.archive.route(book.host, /^\/book/, (request, response) => sendPage(response, page));
  const refused = await book.saveImage(2, `${book.origin}/book?tx_dlf[page]=4`);
  expectRefused(refused, book, 'wrong-position', /two positions/);
  expect(await expectWhole(await book.saveImage(4), wholeScan(206))).toMatchObject(UNCONFIRMED);
});
