import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { sendPage } from '../practice/archive.ts';
import { positions, thumbnail } from '../practice/page-parts.ts';
import { scanPath } from '../practice/scan-server.ts';
import { wholeScan } from '../practice/viewers.ts';
import { expectRefused, expectWhole, savedBy, startSaving } from '../rig/saving.ts';

let stage;
beforeAll(async () => void (stage = await startSaving()));
afterEach(() => stage.closeTabs());
afterAll(() => stage?.close());

const record = async (book, ...options) =>
  savedBy(await stage.computer.agent('recordset', 'set', book.id, ...options));

test('a viewer that counts only the hits of a search files nothing, until the search is cleared', async () => {
  const book = await stage.newBook({ path: '/book?fulltext=Novak' });
  // As in Kramerius, where image 4 is the second of five hits.
  const hits = [1, 2, 3, 4, 5].map(
    (hit) =>
      `<app-navigation-snippet><div role="button" class="app-snippet ${hit === 2 ? 'active' : ''}">Novak</div></app-navigation-snippet>`,
  );
  stage.archive.route(book.host, /^\/book/, ({ url }, response) => {
    const [list, position, count] = url.includes('fulltext') ? [hits.join(''), 2, 5] : ['', 4, 12];
    sendPage(
      response,
      `<div>${list}</div><img src="${scanPath(4, 2000, 1400)}.jpg" width="600"><p>Strana <input value="${position}"> / ${count}`,
    );
  });
  const searched = `${book.origin}/book?fulltext=Novak`;
  for (const asked of [[2, searched], [4, searched], [3]])
    expectRefused(await book.saveImage(...asked), book, 'wrong-position', /only the hits/);
  await expectWhole(await book.saveImage(4, `${book.origin}/book`), wholeScan(4));
});

/** One record's page, whose two images begin at `first` in the book. */
async function recordFrom(first) {
  const book = await stage.newBook({ path: '/record' });
  const page = `<img src="${scanPath(first, 2000, 1400)}.jpg" width="600"><p>Image <input value="1"
    onchange="document.images[0].src = '${scanPath('', 2000, 1400)}' + (${first - 1} + Number(this.value)) + '.jpg'"> of 2`;
  stage.archive.route(book.host, /^\/record/, (request, response) => sendPage(response, page));
  return { book, at: `${book.origin}/record` };
}

test("a record's two images are not taken for the book's first two, with or without its count", async () => {
  const { book, at } = await recordFrom(40);
  const slip = await book.saveImage(2, at);
  expectRefused(slip, book, 'wrong-position', /perhaps only a part/);
  expect(slip.json.next.map(({ operation }) => operation)).toEqual(['recordset.record', 'task.wait']);
  expectRefused(await book.saveImage(2), book, 'counts-pages', /counts 2 images/);
  expect((await stage.computer.agent('media', 'pages', book.id)).json.code).toBe('counts-pages');

  await record(book, '--count=300');
  for (const asked of [[1, at], [2]])
    expectRefused(await book.saveImage(...asked), book, 'wrong-position', /holds 2 images/);
  expect(book.asked(/^\/scans/)).toHaveLength(1);
});

test('a part confirms no number until an offset places it', async () => {
  const unplaced = await recordFrom(50);
  expect(savedBy(await unplaced.book.saveImage(1, unplaced.at))).toMatchObject({ confirmed: false });

  const { book } = await recordFrom(60);
  await record(book, '--offset=-59');
  expect(await expectWhole(await book.saveImage(61), wholeScan(61))).toMatchObject({ confirmed: true });
});

test.for([
  ['its address', '', '?seq=4'],
  ['a longer counter', '<p>Blatt 4 von 300', ''],
])('the "1 of 2" of a carousel does not excuse image 1 against %s', async ([, html, query]) => {
  for (const count of [null, 300]) {
    const book = await stage.newBook({ count });
    const page = `<img src="${scanPath(book.image, 2000, 1400)}.jpg" width="600"><p>1 of 2</p>${html}`;
    stage.archive.route(book.host, /^\/book/, (request, response) => sendPage(response, page));
    expectRefused(await book.saveImage(1, `${book.origin}/book${query}`), book, 'wrong-position');
  }
});

test('thumbnails that may begin anywhere ask for the count, and then number what the agent has paged to', async () => {
  const book = await stage.newBook({ path: '/book' });
  const entry = (at) =>
    `<a class="thumb ${at === 1 ? 'active' : ''}" onclick="document.querySelector('.active').classList.remove('active');
      this.classList.add('active'); document.images[0].src = '${scanPath(70 + at, 2000, 1400)}.jpg'">${thumbnail(70 + at)}</a>`;
  const page = `<img src="${scanPath(71, 2000, 1400)}.jpg" width="500"><div>${positions(12).map(entry).join('')}</div>`;
  stage.archive.route(book.host, /^\/book/, (request, response) => sendPage(response, page));
  const tab = await stage.agent.open(`${book.origin}/book`);
  await stage.agent.click(tab, '.thumb:nth-child(4)');
  expectRefused(await book.saveImage(4, `${book.origin}/book`), book, 'counts-pages', /counts 12 images/);
  await record(book, '--count=12');
  await expectWhole(await book.saveImage(4, `${book.origin}/book`), wholeScan(74));
});
