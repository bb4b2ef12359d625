import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { sendPage } from '../practice/archive.ts';
import { scanPath } from '../practice/scan-server.ts';
import { scan } from '../practice/scans.ts';
import { wholeScan } from '../practice/viewers.ts';
import { commandFor } from '../rig/command-words.ts';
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

const stepsOf = ({ json }) => json.next.map(({ operation }) => operation);

test('"Page 2 of 10" on image 4 picks no image, and no advice leads to it', async () => {
  const { book, at } = await openAt('/viewer/printed-pages/4?count=12&size=1001x703');
  const slip = await book.saveImage(3, at);
  expectRefused(slip, book, 'wrong-position', /2 of 10 pages/);
  expect(stepsOf(slip)).toEqual(['recordset.record', 'task.wait']);
  // Not even the one on screen, which needs no turn.
  expectRefused(await book.saveImage(2), book, 'counts-pages', /counts 10 pages/);
  expect((await stage.computer.agent('media', 'pages', book.id)).json.code).toBe('counts-pages');

  await record(book, '--count=12');
  const [again, turn] = [await book.saveImage(3, at), await book.saveImage(9)];
  expectRefused(turn, book, 'counts-pages', /counts 10 pages/);
  expect([again, turn].map(stepsOf)).toEqual([['task.wait'], ['task.wait']]);
  savedBy(await stage.computer.agent(...(await commandFor(turn.json.next[0]))));
  expect([book.state(), book.asked(/^\/viewer/).length]).toEqual(['waiting', 1]);
  expect(await expectStitched(await book.saveImage(2, at), scan(4, 1001, 703))).toMatchObject(UNCONFIRMED);
});

/** A book of ten whose field shows image `first + N` as page N. `turned` runs after a turn to `page`. */
async function bookWithField(first, path, turned = '') {
  const book = await stage.newBook({ path });
  const page = `<img src="${scanPath(first + 2, 2000, 1400)}.jpg" width="600"><p>Page <input value="2" onchange="const page = Number(this.value);
    ${turned}; document.images[0].src = '${scanPath('', 2000, 1400)}' + (${first} + page) + '.jpg'"> of 10`;
  stage.archive.route(book.host, /^\/book/, (request, response) => sendPage(response, page));
  return book;
}

test('a counter of pages turns the viewer and confirms, once its total is recorded as advised', async () => {
  const book = await bookWithField(210, '/book');
  const refused = await book.saveImage(9);
  expectRefused(refused, book, 'counts-pages', /counts 10 pages/);
  expect([book.state(), refused.json.next[0].command]).toEqual([
    'open',
    `strom recordset set ${book.id} --count <count>`,
  ]);
  await record(book, '--count=10');
  expect(await expectWhole(await book.saveImage(9), wholeScan(219))).toMatchObject({ confirmed: true });
});

test('as many thumbnails, marked at the same place, let a counter of pages turn the viewer', async () => {
  const { book } = await openAt('/viewer/kramerius/4?count=12&size=1002x703');
  expect(await expectStitched(await book.saveImage(9), scan(9, 1002, 703))).toMatchObject(UNCONFIRMED);
});

test('a known form of address vouches for a counter of pages only where the two agree', async () => {
  // A plate with no number follows page 5.
  const follows = "history.replaceState(null, '', '?tx_dlf[page]=' + (page > 5 ? page + 1 : page))";
  const book = await bookWithField(220, '/book?tx_dlf[page]=2', follows);
  await expectWhole(await book.saveImage(4), wholeScan(224));
  expect((await book.saveImage(8)).json.code).toBe('counts-pages');
  expect(book.filed()).toHaveLength(1);
});

test.for([
  ['<p>Page 2 of 10', false],
  ['<p>Seite <b>2 von 10</b>', false],
  ['<p class="page-number">2/10', false],
  ['<p><input value="2"> / 10 stran', false],
  ['<p>Image 2 of 10', true],
  ['<p class="page"><input value="2"> / 10 scans', true],
  [
    `<p>Page 2 of 10 <select name="page"><option>i<option selected>1r${'<option>1v'.repeat(8)}</select>`,
    true,
  ],
])('%s confirms: %s', async ([controls, confirmed]) => {
  const book = await stage.newBook();
  const page = `<img src="${scanPath(book.image, 2000, 1400)}.jpg" width="600">${controls}`;
  stage.archive.route(book.host, /^\/book/, (request, response) => sendPage(response, page));
  expect(savedBy(await book.saveImage(2, `${book.origin}/book`))).toMatchObject({ confirmed });
});

test('a known form of address outweighs a printed number', async () => {
  const book = await bookWithField(202, '/book?tx_dlf[page]=4');
  const refused = await book.saveImage(2, `${book.origin}/book?tx_dlf[page]=4`);
  expectRefused(refused, book, 'wrong-position', /two positions/);
});
