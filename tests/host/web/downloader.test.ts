import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { worded } from '../../../policy/advice.ts';
import { permit } from '../../rig/permissions.ts';
import { downloadImages } from '../../../native-host/scans/download/downloader.ts';
import { orderOf } from '../../../native-host/scans/download/order.ts';
import { storeBook, UNDESCRIBED } from '../../../native-host/research/books.ts';
import { listImages } from '../../../native-host/research/images.ts';
import { addTask, getTask } from '../../../native-host/research/tasks.ts';
import { startWait, waitOf } from '../../../native-host/research/waits.ts';
import { storeOwnArchive } from '../../../native-host/store/archive-list.ts';
import { vouch } from '../../../native-host/store/tiers.ts';
import { startArchive } from '../../practice/archive.ts';
import { pageJpeg, serveIiifBook } from '../../practice/iiif-book.ts';
import { answer, redirectTo, webDesk } from '../../rig/web-desk.ts';
import { saying } from '../../rig/saying.ts';

const HOST = 'books.example';
const [MANIFEST, TEMPLATE] = [`https://${HOST}/manifest`, `https://${HOST}/scans/{n}.jpg`];

let archive;
beforeAll(async () => (archive = await startArchive()));
afterAll(() => archive.close());

function library({ allowed = true, host = HOST, book = {}, ...served } = {}) {
  const desk = webDesk(archive);
  const { research } = desk;
  serveIiifBook(archive, host, served);
  if (allowed) vouch(desk.machine, host);
  const blank = { archive: null, callNumber: null, place: null, years: null, count: null, offset: 0 };
  storeBook(research, { ...blank, title: 'Births', url: `https://${host}/book`, ...book });
  addTask(research, 'Find Anna', 'search', [1]);
  return Object.assign(desk, {
    async download(images, from, signal = undefined) {
      const caller = desk.caller({}, signal);
      return downloadImages(caller, orderOf(research, 'T1', images), from);
    },
    permit: (way) => permit(desk.caller().requester(), host, { way, detail: 'readable' }),
    waitFor: (numbers) =>
      startWait(research, 1, { kind: 'images', book: 1, numbers, url: null, about: null }),
    held: () => listImages(research).map(({ number }) => number),
    gaps() {
      const times = desk.machine.db.all('SELECT at FROM ledger ORDER BY id').map(({ at }) => at);
      return times.slice(1).map((time, index) => time - times[index]);
    },
  });
}

async function expectPages(desk, taken, pages) {
  expect(taken).toHaveLength(pages.length);
  for (const [index, page] of pages.entries())
    expect(readFileSync(desk.research.path(taken[index].path)).equals(await pageJpeg(page))).toBe(true);
}

describe('sources', () => {
  test("confirm a number only if they are the archive's own, and then mend an unconfirmed one", async () => {
    const desk = library();
    const list = join(desk.research.dir, 'list.txt');
    const address = (page) => TEMPLATE.replace('{n}', page);
    const evidence = async (...order) =>
      (await desk.download(...order)).taken.map(({ numberedBy }) => numberedBy);
    expect(await evidence('B1:1', address(2))).toEqual(['claim']);
    writeFileSync(list, `3 ${address(3)}`);
    expect(await evidence('B1:3', list)).toEqual(['claim']);
    writeFileSync(list, address(4));
    expect(await evidence('B1:4', list)).toEqual(['order']);
    expect(await evidence('B1:5', MANIFEST)).toEqual(['source']);

    const { taken, displaced } = await desk.download('B1:1,3', TEMPLATE);
    await expectPages(desk, taken, [1, 3]);
    expect([taken, displaced]).toMatchObject([
      [{ numberedBy: 'source' }, { numberedBy: 'source' }],
      [{ number: '1' }],
    ]);
  });

  test.each([
    [2, 2],
    [2, 3],
    [3, 2],
    [3, 3],
  ])(
    'Presentation %i with Image %i: the named images, each under its number',
    async (presentation, image) => {
      const desk = library({ presentation, image, book: { offset: 2 } });
      desk.waitFor(['4', '5', '9']);
      const { taken, woken, failure } = await desk.download(undefined, MANIFEST);
      expect([failure, woken, desk.held()]).toEqual([undefined, [1], ['4', '5', '9']]);
      await expectPages(desk, taken, [6, 7, 11]);
      const images = [6, 7, 11].map(
        (page) => `/iiif/p${page}/full/${image === 3 ? 'max' : 'full'}/0/default.jpg`,
      );
      expect(desk.reached(HOST)).toEqual([
        '/manifest',
        ...(image === 2 ? ['/iiif/p6/info.json'] : []),
        ...images,
      ]);
      expect(taken[0].source).toMatchObject({ way: 'download', imageUrl: `https://${HOST}${images[0]}` });
      expect(new Set(desk.gaps())).toEqual(new Set([2000]));
      expect(desk.files('.downloading')).toEqual([]);
    },
  );

  test.each([
    [2, { maxWidth: 300 }, 300],
    [2, { maxWidth: 500, maxHeight: 100 }, 150],
    [2, { maxArea: 60_000 }, 300],
    [3, { maxWidth: 300 }, 300],
  ])('Image %i with %j is never asked for more', async (image, limits, width) => {
    const desk = library({ image, limits: () => limits });
    const { taken } = await desk.download('B1:1-2', MANIFEST);
    expect(taken.map((each) => each.width)).toEqual([width, width]);
    for (const { source } of taken)
      expect(source).toMatchObject({ shrunk: true, fullSize: { width: 600, height: 400 } });
    expect(archive.log.filter(({ status }) => status === 400)).toEqual([]);
  });

  test('an image with limits of its own is asked for again by those', async () => {
    const desk = library({ image: 2, limits: (page) => (page === 2 ? { maxWidth: 300 } : {}) });
    const { taken } = await desk.download('B1:1-2', MANIFEST);
    expect(taken.map(({ width, source }) => [width, source.shrunk])).toEqual([
      [600, undefined],
      [300, true],
    ]);
  });

  test('a template, a list as Windows saves it, and a saved manifest', async () => {
    const desk = library();
    const [list, saved] = ['list.txt', 'manifest.json'].map((name) => join(desk.dir, name));
    writeFileSync(
      list,
      `\ufeff3 https://${HOST}/scans/13.jpg\r\n4a https://${HOST}/iiif/p14/info.json\r\n`,
      'utf16le',
    );
    writeFileSync(saved, JSON.stringify(serveIiifBook(archive, HOST)));
    await expectPages(desk, (await desk.download('B1:1-2', TEMPLATE)).taken, [1, 2]);
    await expectPages(desk, (await desk.download('B1:3,4a', list)).taken, [13, 14]);
    await expectPages(desk, (await desk.download('B1:7', saved)).taken, [7]);
  });

  test('a list without numbers is not guessed at when the images are typed in another order than the book has', async () => {
    const desk = library();
    const list = join(desk.dir, 'list.txt');
    writeFileSync(list, `https://${HOST}/scans/12.jpg\nhttps://${HOST}/scans/9.jpg`);
    expect([(await desk.download('B1:12,9', list)).failure?.code, desk.held()]).toEqual(['bad-source', []]);
  });

  test('a number beyond the manifest is refused before any image', async () => {
    const desk = library();
    expect((await desk.download('B1:29-32', MANIFEST)).failure.message).toContain('has no image 31-32');
    expect(desk.reached(HOST)).toEqual(['/manifest']);
  });
});

test('a run keeps one connection, beside that for robots.txt', async () => {
  const desk = library();
  await desk.download('B1:1-4', TEMPLATE);
  expect(desk.dialled).toHaveLength(2);
});

describe('who may', () => {
  test('only the images that the task names', async () => {
    const desk = library({ book: { count: 3 } });
    storeBook(desk.research, { ...UNDESCRIBED, title: 'Other' });
    await expect(desk.download('B1', TEMPLATE)).rejects.toThrow('named by number');
    await expect(desk.download('B2:1', TEMPLATE)).rejects.toThrow('not about B0002');
    const entry = { host: HOST, name: 'Books', archive: 'books', tier: 'allowed' };
    storeOwnArchive(desk.machine, { ...entry, wholeBook: 'selected' });
    await expect(desk.download('B1:1-21', TEMPLATE)).rejects.toMatchObject({ code: 'too-many-images' });
    storeOwnArchive(desk.machine, { ...entry, wholeBook: 'never' });
    await expect(desk.download('B1:1-3', TEMPLATE)).rejects.toThrow('no whole books');
    desk.waitFor(['1']);
    await expect(desk.download('B1:1-2', TEMPLATE)).rejects.toThrow('not for 2');
    expect(archive.log).toEqual([]);
  });

  test('no image beyond the count, and no whole book in parts', async () => {
    const desk = library({ book: { count: 3 } });
    await expect(desk.download('B1:3-4', TEMPLATE)).rejects.toMatchObject({ code: 'not-in-book' });
    storeOwnArchive(desk.machine, {
      host: HOST,
      name: 'Books',
      archive: 'books',
      tier: 'allowed',
      wholeBook: 'never',
    });
    await desk.download('B1:1-2', TEMPLATE);
    await expect(desk.download('B1:3', TEMPLATE)).rejects.toThrow('no whole books');
    expect(desk.reached(HOST)).toHaveLength(2);
  });

  test("an archive's limit holds also for a book that is recorded without its address", async () => {
    const desk = library({ book: { url: null } });
    storeOwnArchive(desk.machine, {
      host: HOST,
      name: 'Books',
      archive: 'books',
      tier: 'allowed',
      wholeBook: 'selected',
    });
    expect([(await desk.download('B1:1-21', TEMPLATE)).failure?.code, archive.log]).toEqual([
      'too-many-images',
      [],
    ]);
  });

  test.each([[{}], [{ url: null }]])(
    'without permission the task waits, and `slow` returns it and opens the way (book %j)',
    async (book) => {
      const desk = library({ allowed: false, book });
      const { failure } = await desk.download('B1:1-3', MANIFEST);
      expect(failure).toMatchObject({
        code: 'needs-permission',
        hint: saying(`allow archive ${HOST} --way slow`),
      });
      expect([archive.log, waitOf(desk.research, 1).numbers]).toEqual([[], ['1', '2', '3']]);
      await desk.permit('slow');
      expect(getTask(desk.research, 1).state).toBe('open');
      expect((await desk.download('B1:1-3', MANIFEST)).missing).toEqual([]);
      expect(desk.gaps()).toEqual([10_000, 10_000, 10_000]);
    },
  );

  test('with `browser` it points to media save', async () => {
    const desk = library({ allowed: false });
    await desk.permit('browser');
    expect(worded((await desk.download('B1:1', TEMPLATE)).failure.hint)).toContain('strom media save');
    expect([archive.log, getTask(desk.research, 1).state]).toEqual([[], 'open']);
  });

  test('a browser-only archive is refused before any request', async () => {
    const desk = library({ allowed: false, host: 'katalog.ahmp.cz' });
    const { failure } = await desk.download('B1:1', 'https://katalog.ahmp.cz/manifest');
    expect([failure.code, archive.log]).toEqual(['browser-only', []]);
    expect(worded(failure.hint)).toContain('strom task wait T0001 --images B0001:1');
  });

  test('neither a redirect nor a name leads to a host that nobody opened', async () => {
    const desk = library();
    archive.route(HOST, /^\/scans\/1\./, redirectTo('http://192.168.1.20/1.jpg'));
    expect((await desk.download('B1:1', TEMPLATE)).failure.code).toBe('needs-permission');
    expect(desk.dialled).not.toContain('192.168.1.20');
    desk.names[HOST] = ['10.0.0.7'];
    desk.waitFor(['2']);
    expect((await desk.download('B1:2', TEMPLATE)).failure.code).toBe('private-address');
    expect(desk.dialled).not.toContain('10.0.0.7');
  });
});

describe('when it goes wrong', () => {
  test.each([
    ['as 200', () => answer('image/jpeg', '<!doctype html><title>Just a moment...</title>')],
    ['as 202', async () => answer('image/jpeg', await pageJpeg(2), { status: 202 })],
  ])('a bot check %s is never filed, and ends the run', async (name, check) => {
    const desk = library();
    archive.route(HOST, /^\/scans\/2\./, await check());
    expect(await desk.download('B1:1-3', TEMPLATE)).toMatchObject({
      failure: { code: 'human-check' },
      missing: ['2', '3'],
    });
    expect([desk.held(), desk.reached(HOST).length, desk.files('.downloading')]).toEqual([['1'], 2, []]);
  });

  test('a missing, cut or repeated image is refused alone, and three in a row end the run', async () => {
    const desk = library();
    archive.route(HOST, /^\/scans\/2\./, answer('text/html', '', { status: 404 }));
    archive.route(HOST, /^\/scans\/4\./, answer('image/jpeg', (await pageJpeg(4)).subarray(0, 5000)));
    archive.route(HOST, /^\/scans\/5\./, answer('image/jpeg', await pageJpeg(1)));
    archive.route(HOST, /^\/scans\/6\./, answer('text/html', '<html>Please log in'));
    const { refused, failure } = await desk.download('B1:1-8', TEMPLATE);
    expect(refused.map(({ code }) => code)).toEqual(['http-status', 'damaged', 'duplicate', 'web-page']);
    expect([desk.held(), failure.code, desk.reached(HOST).length]).toEqual([['1', '3'], 'incomplete', 6]);
  });

  test('429 ends the run, and a later one goes on from there', async () => {
    const desk = library();
    archive.route(HOST, /^\/iiif\/p2\//, answer(null, '', { status: 429 }));
    expect((await desk.download('B1:1-3', MANIFEST)).failure.code).toBe('resting');
    serveIiifBook(archive, HOST);
    desk.clock.advance(3_600_000);
    expect((await desk.download('B1:1-3', MANIFEST)).taken).toHaveLength(3);
    expect(desk.reached(HOST).map((path) => path.split('/')[2] ?? path)).toEqual([
      '/manifest',
      'p1',
      'p2',
      'p2',
      'p3',
    ]);
  });

  test('stopped in the middle of an image, it files that one and asks for none twice', async () => {
    const desk = library();
    const stopping = new AbortController();
    archive.route(HOST, /^\/scans\/2\./, async (request, response) => {
      stopping.abort();
      response.end(await pageJpeg(2));
    });
    expect((await desk.download('B1:1-4', TEMPLATE, stopping.signal)).failure.code).toBe('interrupted');
    expect(desk.held()).toEqual(['1', '2']);
    await expectPages(desk, (await desk.download('B1:1-4', TEMPLATE)).taken, [1, 2, 3, 4]);
    expect(desk.reached(HOST)).toEqual([1, 2, 3, 4].map((page) => `/scans/${page}.jpg`));
  });

  test('an image that came but could not be filed is not asked for again', async () => {
    const desk = library();
    const media = desk.research.path('media');
    renameSync(media, `${media}-away`);
    writeFileSync(media, '');
    expect((await desk.download('B1:1', TEMPLATE)).missing).toEqual(['1']);
    rmSync(media);
    renameSync(`${media}-away`, media);
    await expectPages(desk, (await desk.download('B1:1', TEMPLATE)).taken, [1]);
    expect(desk.reached(HOST)).toEqual(['/scans/1.jpg']);
  });
});
