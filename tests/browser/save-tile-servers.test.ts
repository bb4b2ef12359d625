import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { sendJpeg, deepZoomTile } from '../practice/scan-server.ts';
import { scan } from '../practice/scans.ts';
import { SMALL, smallScan } from '../practice/viewer-cases.ts';
import { mountViewer } from '../practice/viewers.ts';
import { gapsOf } from '../rig/guard-stage.ts';
import { expectEachOnce, expectRefused, expectStitched, startSaving } from '../rig/saving.ts';
import { sleep, until } from '../rig/until.ts';

const TILE = /_files\/(\d+)\/(\d+)_(\d+)\.jpg(?:\?token=(\d+))?/;

let stage;
beforeAll(async () => {
  stage = await startSaving();
  // The query gives the script that makes a tile's address of its `plain` one, and the viewer's width.
  mountViewer(stage.archive, 'osd-own', smallScan, ({ base, width, height, tile, query }) => {
    const across = query.get('across') ?? 600;
    return `<div id="viewer" style="width: ${across}px; height: ${across * 0.7}px"></div><script src="/lib/osd.js"></script><script>
      let count = 0;
      const signed = (plain) => ${query.get('address') ?? 'plain'};
      window.viewer = OpenSeadragon({ id: 'viewer', showNavigationControl: false, tileSources: {
        width: ${width}, height: ${height}, tileSize: ${tile}, tileOverlap: 1, minLevel: 9,
        getTileUrl: (level, x, y) => signed('${base}_files/' + level + '/' + x + '_' + y + '.jpg') } });
    </script>`;
  });
});
afterEach(() => stage.closeTabs());
afterAll(() => stage?.close());

/** Serves the book's tiles, except those that `turnsAway` has answered. */
function serveTiles(book, turnsAway, page = smallScan(book.image)) {
  stage.archive.route(book.host, TILE, async (request, response, [, level, column, row, token]) => {
    if (!turnsAway(response, token)) sendJpeg(response, await deepZoomTile(page, 512, level, column, row));
  });
}

async function openLoaded(at) {
  const tab = await stage.agent.open(at);
  await until(
    () => stage.agent.evaluate(tab, 'viewer.world.getItemAt(0)?.getFullyLoaded()'),
    'the viewer to load',
  );
}

const withoutTokens = (tiles) => tiles.map(({ path }) => path.split('?')[0]);

test("a save's tiles keep the pace that the archive states, and do not use up the session's pages", async () => {
  const book = await stage.newBook({ robots: 'Crawl-delay: 2' });
  const at = book.viewer('osd', '?size=4100x1000&tile=1024');
  await openLoaded(at);
  const before = book.tiles().length;
  await expectStitched(await book.save(at), scan(book.image, 4100, 1000), { width: 2050 });
  const gaps = gapsOf(book.tiles().slice(before));
  expect(gaps.map((gap) => gap >= 2000)).toEqual([true, true]);
  expect(stage.machine.db.get('SELECT requests FROM session_sites WHERE site = ?', book.host).requests).toBe(
    1,
  );
});

test('where that pace is too slow for tiles, a save asks for none', async () => {
  const book = await stage.newBook({ robots: 'Crawl-delay: 120' });
  const at = book.viewer('osd', '?size=4100x1000&tile=1024');
  await openLoaded(at);
  const before = book.asked().length;
  expectRefused(await book.save(at), book, 'tiles-too-slow');
  expect((await book.save(at, '--detail', 'shown')).code).toBe(0);
  expect(book.asked()).toHaveLength(before);
});

test('a default save asks only for the lowest level that fills a view', async () => {
  const book = await stage.newBook();
  const at = book.viewer('osd', '?size=4100x1000&tile=1024');
  await openLoaded(at);
  const before = book.asked().length;
  await expectStitched(await book.save(at), scan(book.image, 4100, 1000), { width: 2050 });
  expect(
    book
      .asked()
      .slice(before)
      .map((path) => TILE.exec(path)?.[1]),
  ).toEqual(['12', '12', '12']);
  expectEachOnce(book.asked());
});

test('and for nothing where the viewer has a level that is as good or better', async () => {
  const book = await stage.newBook();
  const at = book.viewer('osd-own', '?size=4100x1000&tile=1024&across=2600');
  const tab = await stage.agent.newTab('about:blank');
  const screen = { width: 2700, height: 1900, deviceScaleFactor: 1, mobile: false };
  await stage.agent.command(tab, 'Emulation.setDeviceMetricsOverride', screen);
  await stage.agent.open(at, tab);
  await until(() => book.asked(/_files\/13\//).length === 5, 'the sharpest level');
  const before = book.asked();
  await expectStitched(await book.save(at), scan(book.image, 4100, 1000));
  expect(book.asked()).toEqual(before);
});

test('a token that is new in every address costs no tile twice', async () => {
  const book = await stage.newBook();
  const address = encodeURIComponent("() => plain + '?token=' + ++count");
  const at = book.viewer('osd-own', `?${SMALL}&address=${address}`);
  serveTiles(book, () => false);
  await openLoaded(at);
  await expectStitched(await book.save(at, '--detail', 'shown'), smallScan(book.image), { width: 651 });
  await expectStitched(await book.save(at), smallScan(book.image));
  expectEachOnce(withoutTokens(book.tiles()));
});

test('a token that has run out is renewed by opening the page again, once', async () => {
  const book = await stage.newBook();
  const address = encodeURIComponent("plain + '?token=' + Math.ceil(performance.timeOrigin)");
  const at = book.viewer('osd-own', `?${SMALL}&address=${address}`);
  const revoked = new Set();
  serveTiles(book, (response, token) => revoked.has(token) && response.writeHead(403).end());
  await openLoaded(at);
  revoked.add(TILE.exec(book.tiles()[0].path)[4]);
  expectRefused(await book.save(at), book, 'tile-expired');
  expect(book.state()).toBe('open');
  await expectStitched(await book.save(at), smallScan(book.image));
  expect(book.tiles().filter(({ status }) => status === 403)).toHaveLength(1);
});

test('after 503 the save keeps the pause that was asked for, and goes on more slowly', async () => {
  const book = await stage.newBook();
  let asked = 0;
  serveTiles(book, (response) => ++asked === 3 && response.writeHead(503, { 'retry-after': '3' }).end());
  await expectStitched(await book.save(book.viewer('osd', `?${SMALL}`)), smallScan(book.image));

  const tiles = book.tiles();
  const refused = tiles.find(({ status }) => status === 503);
  const sharp = tiles.filter(({ path }) => path.includes('_files/11/'));
  expect(sharp[0].time - refused.time).toBeGreaterThanOrEqual(3000);
  expect(sharp.at(-1).time - sharp[0].time).toBeGreaterThan(2200);
  expectEachOnce(withoutTokens(tiles.filter((tile) => tile !== refused)));
  expect(book.asked(/^\/viewer/)).toHaveLength(1);
});

test("a viewer's own burst leaves two tiles at a time, so a server that bears no more refuses none", async () => {
  const book = await stage.newBook();
  const page = scan(book.image, 901, 603);
  let open = 0;
  stage.archive.route(book.host, TILE, async (request, response, [, level, column, row]) => {
    if (open === 2) return response.writeHead(503).end();
    open++;
    const [tile] = await Promise.all([deepZoomTile(page, 256, level, column, row), sleep(150)]);
    open--;
    sendJpeg(response, tile);
  });
  await expectStitched(await book.save(book.viewer('osd', '?size=901x603&tile=256')), page);
  expect(book.tiles().filter(({ status }) => status === 503)).toEqual([]);
});
