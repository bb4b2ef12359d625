import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { sendPage } from '../practice/archive.ts';
import { scanPath } from '../practice/scan-server.ts';
import { scan } from '../practice/scans.ts';
import { tiledScan, wholeScan } from '../practice/viewers.ts';
import { commandFor } from '../rig/command-words.ts';
import { expectRefused, expectStitched, expectWhole, savedBy, startSaving } from '../rig/saving.ts';
import { sleep, until } from '../rig/until.ts';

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
  expect(list.pages[149]).toMatchObject({
    position: 150,
    image: '150',
    label: '150',
    saved: true,
    confirmed: true,
  });
  expect(book.asked()).toEqual(before);

  await expectStitched(await book.saveImage(225), small(225));
  await expectStitched(await book.saveImage(1, `${book.origin}/viewer/osd-book/1${SMALL}`), small(1));
  expect((await book.saveImage(301)).json.code).toBe('no-such-image');
  await stage.computer.ok('recordset', 'set', book.id, '--count=310');
  expect((await book.saveImage(301)).json.code).toBe('no-page-list');
  await stage.computer.ok('recordset', 'set', book.id, '--count=600');
  expect((await book.saveImage(2)).json.message).toMatch(
    /holds 300 images, but the book is recorded with 600/,
  );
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

test('a position that differs from the number is refused, and the advice gets the right image', async () => {
  const book = await stage.newBook();
  const refused = await book.saveImage(book.image - 1, book.viewer('osd-book', SMALL));
  expectRefused(refused, book, 'wrong-position');

  expect(refused.json.next).toHaveLength(1);
  const { saved } = await stage.computer.ok(...(await commandFor(refused.json.next[0])));
  await expectStitched({ code: 0, json: saved[0] }, small(book.image - 1));
  expect(book.asked(/^\/viewer/)).toHaveLength(1);
});

test("with the book's offset, the position is that much ahead of the number", async () => {
  const book = await stage.newBook({ offset: 1 });
  await expectStitched(
    await book.saveImage(book.image - 1, book.viewer('osd-book', SMALL)),
    small(book.image),
  );
  await expectStitched(await book.saveImage(199), small(200));
});

test.for([
  ['a number that may be a position', '<input name="page" value="7">', '/book', /position 7/],
  ['two positions', '<p>Image 8 of 120<p><input value="7"> / 120', '/book', /two positions/],
  ['its fragment', '', '/book#page/7/mode/1up', /position 7/],
  ['a known form of address', '', '/book?tx_dlf[page]=7', /position 7/],
])('image 8 is refused by %s', async ([, html, path, words]) => {
  const book = await stage.newBook();
  const page = `<img src="${scanPath(book.image, 2000, 1400)}.jpg" width="600">${html}`;
  stage.archive.route(book.host, /^\/book/, (request, response) => sendPage(response, page));
  expectRefused(await book.saveImage(8, book.origin + path), book, 'wrong-position', words);
});

test('a book whose `?pg=` is forbidden is saved and leafed without it, each turn counted once', async () => {
  const book = await stage.newBook({ path: '/viewer/matricula/1?count=12', robots: 'Disallow: /*?pg=' });
  const at = `${book.origin}/viewer/matricula/1?count=12`;
  const tab = await stage.agent.open(at);
  await stage.agent.click(tab, '[data-pg="10"]');
  const { url } = await stage.agent.tab(tab);
  expect(url).toContain('?pg=11');

  const refused = await book.saveImage(11, url);
  expectRefused(refused, book, 'robots-path', /robots/);
  const advised = savedBy(await stage.computer.agent(...(await commandFor(refused.json.next[0]))));
  const { source } = await expectWhole({ code: 0, json: advised }, wholeScan(11));
  expect(source.url).toBe(at);
  await expectWhole(await book.saveImage(7), wholeScan(7));
  expect(book.asked(/^\/viewer/)).toEqual(['/viewer/matricula/1?count=12']);
  expect(counted(book)).toBe(3);
});

test('a link to a forbidden path is not followed', async () => {
  const book = await stage.newBook({ path: '/book', count: 3, robots: 'Disallow: /*?pg=' });
  const links = [1, 2, 3].map(
    (at) => `<a href="/book?pg=${at}" class="${at === 1 ? 'active' : ''}">${at}</a>`,
  );
  const page = `<img src="${scanPath(book.image, 2000, 1400)}.jpg" width="600"><p>${links.join('')}`;
  stage.archive.route(book.host, /^\/book/, (request, response) => sendPage(response, page));
  expectRefused(await book.saveImage(2), book, 'no-page-list', /keeps no list/);
  expect([book.asked(/^\/book/), counted(book)]).toEqual([['/book'], 1]);
});

test.for([
  ['a field', '/viewer/digitalarkivet/1?count=300', 251],
  ['the fragment, past the thumbnails of its page', '/viewer/szukaj/1?count=300#scan1', 252],
  ['a thumbnail, before any scan is shown', '/viewer/szukaj/1?count=300', 6],
  ["the form of the next image's address", '/book?id=77&nr=1', 253],
])('one turn, counted once: %s', async ([, path, image]) => {
  const book = await stage.newBook({ path });
  stage.archive.route(book.host, /^\/book\?id=77&nr=(\d+)$/, (request, response, [, at]) =>
    sendPage(
      response,
      `<img src="${scanPath(at, 2000, 1400)}.jpg" width="600"><p>${at} / 300 <a href="?id=77&nr=${Number(at) + 1}">weiter</a>`,
    ),
  );
  await expectWhole(await book.saveImage(image), wholeScan(image));
  expect(counted(book)).toBe(2);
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

/** A book whose one page shows `image` beside these controls. */
async function bookShowing(image, controls, path = '/book') {
  const book = await stage.newBook({ path });
  const page = `${controls}<img src="${scanPath(image, 2000, 1400)}.jpg" width="600">`;
  stage.archive.route(book.host, /^\/book/, (request, response) => sendPage(response, page));
  return { book, at: book.origin + path, tab: await stage.agent.open(book.origin + path) };
}

test("a list that the agent's script has set does not number the picture that stays", async () => {
  const { book, at, tab } = await bookShowing(1, '<select><option>Bild 1<option>Bild 2</select>');
  await sleep(300);
  await stage.agent.evaluate(tab, () => {
    const list = document.querySelector('select');
    list.selectedIndex = 1;
    for (const type of ['input', 'change']) list.dispatchEvent(new Event(type, { bubbles: true }));
  });
  expectRefused(await book.saveImage(2, at), book, 'paged-on');
});

test.for([
  ['a field that comes after the picture', 270, 'hidden'],
  ['a field that cannot be used yet', 274, 'disabled'],
])('%s is waited for, and turns the viewer', async ([, first, unready]) => {
  const book = await stage.newBook({ path: '/book', count: 3 });
  const page = `<img src="${scanPath(first + 1, 2000, 1400)}.jpg" width="600" onload="setTimeout(ready, 2000)">
    <input name="image" value="1" max="3" ${unready}
      onchange="document.images[0].src = '${scanPath('', 2000, 1400)}' + (${first} + Number(this.value)) + '.jpg'">
    <script>const ready = () => document.querySelector('input').removeAttribute('${unready}')</script>`;
  stage.archive.route(book.host, /^\/book/, (request, response) => sendPage(response, page));
  await expectWhole(await book.saveImage(3), wholeScan(first + 3));
});

test('a lightbox that is slow to close is turned', async () => {
  const path = '/viewer/colorbox/1?count=12&size=2003x1400';
  const book = await stage.newBook({ path, count: 12 });
  const tab = await stage.agent.open(book.origin + path);
  await stage.agent.click(tab, '#book > :nth-child(4) img');
  // As on a busy computer, the page stalls while the lightbox fades.
  await stage.agent.evaluate(tab, () => {
    const stall = () => {
      for (const end = Date.now() + 1100; Date.now() < end;);
    };
    globalThis.$(document).on('cbox_cleanup', () => setTimeout(stall));
  });
  await expectWhole(await book.saveImage(9), scan(9, 2003, 1400));
});

test('an address that seems to name another position refuses the number, and confirms none', async () => {
  const { book, at } = await bookShowing(262, '', '/book?seq=4');
  expectRefused(await book.saveImage(3, at), book, 'wrong-position');
  expect(savedBy(await book.saveImage(4, at))).toMatchObject({ confirmed: false });
});

test('a hint in the address does not refuse a number that a hint on the page agrees with', async () => {
  const { book, at } = await bookShowing(266, '<h2>Bild 4</h2>', '/book?scan=58213');
  expectRefused(await book.saveImage(3, at), book, 'wrong-position', /position 4/);
  expect(savedBy(await book.saveImage(4, at))).toMatchObject({ confirmed: false });
});

test("a bare viewer is turned by the page's own field, which does not follow it", async () => {
  const book = await stage.newBook({ path: '/book', count: 3 });
  const sources = [263, 264, 265].map((image) => `${scanPath(image, 1001, 703)}.dzi`);
  const page = `<form><input value="1"> / 3</form><div id="scan" style="height: 500px"></div>
    <script src="/pkg/osd-2/build/openseadragon/openseadragon.min.js"></script><script>
    const viewer = OpenSeadragon({ id: 'scan', sequenceMode: true, showNavigationControl: false,
      showSequenceControl: false, tileSources: ${JSON.stringify(sources)} });
    document.forms[0].onsubmit = ({ target }) => (viewer.goToPage(target[0].value - 1), false);
  </script>`;
  stage.archive.route(book.host, /^\/book/, (request, response) => sendPage(response, page));
  await expectStitched(await book.saveImage(3), small(265));
});

test('a position in a frame that has only controls refuses another number', async () => {
  const book = await stage.newBook();
  const page = `<iframe srcdoc="<p>Bild 4 von 120"></iframe><img src="${scanPath(book.image, 2000, 1400)}.jpg" width="600">`;
  stage.archive.route(book.host, /^\/book/, (request, response) => sendPage(response, page));
  expectRefused(await book.saveImage(3, `${book.origin}/book`), book, 'wrong-position', /position 4/);
});

test("a book's own number in the next image's address is not taken for a position", async () => {
  const book = await stage.newBook({ path: '/item/4/media/a' });
  const page = `<img src="${scanPath(book.image, 2000, 1400)}.jpg" width="600"><p>4 / 300 <a href="b">weiter</a>`;
  stage.archive.route(book.host, /^\/item/, (request, response) => sendPage(response, page));
  expectRefused(await book.saveImage(9), book, 'no-page-list', /keeps no list/);
  expect(book.asked(/^\/item/)).toEqual(['/item/4/media/a']);
});
