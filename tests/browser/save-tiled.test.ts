import { existsSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { scan } from '../practice/scans.ts';
import { SMALL, smallScan as small } from '../practice/viewer-cases.ts';
import { tiledScan, wholeScan } from '../practice/viewers.ts';
import {
  expectEachOnce,
  expectRefused,
  expectStitched,
  expectWhole,
  PLACES,
  startSaving,
} from '../rig/saving.ts';
import { until } from '../rig/until.ts';

let stage;
beforeAll(async () => void (stage = await startSaving()));
afterEach(() => stage.closeTabs());
afterAll(() => stage?.close());

test('OpenSeadragon 6, Zoomify, behind a permalink that redirects', async () => {
  const book = await stage.newBook();
  await expectStitched(
    await book.save(`${book.origin}/permalink?xid=A1&scan=${book.image}`),
    tiledScan(book.image),
  );
});

describe('detail', () => {
  const WIDE = '?size=6100x1300&tile=1024';
  const wide = (image) => scan(image, 6100, 1300);
  const loaded = (tab) =>
    until(
      () => stage.agent.evaluate(tab, 'viewer.world.getItemAt(0).getFullyLoaded()'),
      'the viewer to load',
    );
  const viewOf = (tab) => stage.agent.evaluate(tab, 'JSON.stringify(viewer.viewport.getBounds())');

  test('shown asks for nothing, and each sharper save supersedes the last, which is kept', async () => {
    const book = await stage.newBook({ detail: 'full' });
    const at = book.viewer('osd-book', WIDE);
    const tab = await stage.agent.open(at, await PLACES['in front'](stage));
    await loaded(tab);
    const shown = await expectStitched(await book.save(at, '--detail', 'shown'), wide(book.image), {
      width: 763,
    });
    const [own, view] = [book.tiles().length, await viewOf(tab)];
    expect(book.asked(/_files\/1[1-3]\//)).toEqual([]);

    const readable = await expectStitched(await book.save(at), wide(book.image), { width: 3050 });
    const full = await expectStitched(await book.save(at, '--detail', 'full'), wide(book.image));

    expect([shown, readable, full].map(({ source }) => source.levels - source.level)).toEqual([3, 1, 0]);
    expect(book.filed().map(({ superseded }) => superseded === null)).toEqual([false, false, true]);
    expect([shown, readable].every(({ path }) => existsSync(path))).toBe(true);
    const times = book
      .tiles()
      .slice(own)
      .map(({ time }) => time);
    expect(times).toHaveLength(3 + 12);
    for (const [at, time] of times.slice(3).entries()) expect(time - times[at]).toBeGreaterThanOrEqual(1000);
    expectEachOnce(book.asked());
    expect(await viewOf(tab)).toBe(view);
  });

  test('shown is the same level from a tab that has never been in front', async () => {
    const book = await stage.newBook();
    const at = book.viewer('osd-book', WIDE);
    await stage.agent.open(at);
    await expectStitched(await book.save(at, '--detail', 'shown'), wide(book.image), { width: 763 });
    expect(book.asked(/_files\/1[1-3]\//)).toEqual([]);
  });

  test('shown saves nothing from a viewer that is zoomed in, and asks for nothing', async () => {
    const book = await stage.newBook();
    const at = book.viewer('osd');
    const tab = await stage.agent.open(at, await PLACES['in front'](stage));
    await loaded(tab);
    await stage.agent.evaluate(tab, 'void viewer.viewport.zoomTo(8, null, true)');
    await until(() => book.asked(/_files\/11\//).length > 0, 'the sharpest level');
    await loaded(tab);
    const before = book.asked();
    expectRefused(await book.save(at, '--detail', 'shown'), book, 'partly-shown');
    expect(book.asked()).toEqual(before);
  });

  test('the permission caps it, and a region may cost no more tiles than the permitted whole', async () => {
    const book = await stage.newBook();
    const at = book.viewer('osd', WIDE);
    expectRefused(await book.save(at, '--detail', 'full'), book, 'detail-not-permitted');
    expectRefused(await book.save(at, '--region', '0,0,2100,1300'), book, 'region-too-large');
    expectRefused(await book.save(at, '--region', '6000,0,200,200'), book, 'bad-region');
    expect(book.asked(/_files\/1[23]\//)).toEqual([]);

    const region = { x: 901, y: 250, width: 1300, height: 500 };
    await expectStitched(await book.save(at, '--region', '901,250,1300,500'), wide(book.image), { region });
    expect(book.asked(/_files\/13\//)).toHaveLength(3);
    expect(book.state()).toBe('waiting');
  });

  test('a scan past 300 megapixels is refused before any of its tiles is asked for', async () => {
    const book = await stage.newBook({ detail: 'full' });
    const tile = await small(1).jpeg(512);
    stage.archive.route(book.host, /_files\//, (request, response) => response.end(tile));
    expectRefused(
      await book.save(book.viewer('osd', '?size=20000x16000'), '--detail', 'full'),
      book,
      'too-large',
    );
    expect(book.asked(/_files\/15\//)).toEqual([]);
  });
});

test('a device pixel ratio of 2 changes no pixel', async () => {
  const tab = await stage.agent.newTab('about:blank');
  const screen = { width: 660, height: 500, deviceScaleFactor: 2, mobile: false };
  await stage.agent.command(tab, 'Emulation.setDeviceMetricsOverride', screen);
  for (const name of ['canvas', 'osd', 'openlayers', 'leaflet']) {
    const book = await stage.newBook();
    const at = book.viewer(name, name === 'canvas' ? '' : `?${SMALL}`);
    await stage.agent.open(at, tab);
    expect(await stage.agent.evaluate(tab, 'devicePixelRatio')).toBe(2);
    if (name === 'canvas') await expectWhole(await book.save(at), wholeScan(book.image));
    else await expectStitched(await book.save(at), small(book.image));
    expect(book.asked(/^\/viewer/), 'the save has used that tab').toHaveLength(1);
  }
});
