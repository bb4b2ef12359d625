import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import sharp from 'sharp';
import { afterAll, describe, expect, test } from 'vitest';
import { pictureFrom } from '../../native-host/scans/capture/picture.ts';
import { fitTiles } from '../../native-host/scans/capture/tile-sizes.ts';
import { cellsOf, planTiles } from '../../policy/detail.ts';
import { readImageRequest, scaled } from '../practice/iiif-image.ts';
import { halvings } from '../practice/scan-server.ts';
import { checkMarks, scan } from '../practice/scans.ts';

const folder = mkdtempSync(join(tmpdir(), 'strom-tiles-'));
afterAll(() => rmSync(folder, { recursive: true }));

/** The levels as a viewer reckons them, by rounding up. */
function levelsOf(page, tile, overlap = 0) {
  const most = halvings(page, tile);
  return Array.from({ length: most + 1 }, (_, at) => ({
    width: Math.ceil(page.width / 2 ** (most - at)),
    height: Math.ceil(page.height / 2 ** (most - at)),
    ...{ tileWidth: tile, tileHeight: tile, overlap },
  }));
}

async function saved(levels, index, tileAt, region = undefined) {
  const plan = planTiles({ detail: 'shown', highestDetail: 'full', region }, levels, index);
  return pictureFrom(await Promise.all(plan.cells.map(tileAt)), plan, region);
}

async function expectShows({ bytes }, page, size) {
  const check = await checkMarks(bytes, page);
  expect(check.wrong).toEqual([]);
  expect(Math.max(size.width - check.width, size.height - check.height)).toBeLessThanOrEqual(1);
  expect(Math.min(size.width - check.width, size.height - check.height)).toBeGreaterThanOrEqual(0);
}

describe.for([
  [1025, 771],
  [1301, 515],
])('a pyramid that libvips wrote of %i × %i px', ([width, height]) => {
  const page = scan(7, width, height);
  const FILES = {
    dz: (level, { column, row }) =>
      `_files/${level + halvings(page, 1) - halvings(page, 256)}/${column}_${row}.`,
    zoomify: (level, { column, row }) => `/${level}-${column}-${row}.`,
    google: (level, { column, row }) => `/${level}/${row}/${column}.`,
  };

  test.for([
    ['dz', 1],
    ['zoomify', 0],
    ['google', 0],
  ])('in the layout %s is stitched at every level', async ([layout, overlap]) => {
    const dir = mkdtempSync(join(folder, layout));
    await sharp(await page.jpeg())
      .tile({ layout, overlap, size: 256 })
      .toFile(join(dir, 'scan'));
    const files = readdirSync(dir, { recursive: true }).map((file) => file.replaceAll('\\', '/'));
    const levels = levelsOf(page, 256, overlap);
    // A writer that rounds down may need one level fewer.
    const fewer = files.some((file) => file.includes(FILES[layout](levels.length - 1, { column: 0, row: 0 })))
      ? 0
      : 1;
    for (let index = 1; index < levels.length; index++) {
      const tileAt = (cell) =>
        readFileSync(
          join(
            dir,
            files.find((file) => file.includes(FILES[layout](index - fewer, cell))),
          ),
        );
      const picture = await saved(levels, index, tileAt);
      expect(picture.shrunk).toBe(false);
      await expectShows(picture, page, levels[index]);
    }
  });
});

describe('a IIIF server', () => {
  /** A tile as the implementation notes of the Image API have a viewer ask for it, by its width alone. */
  function requestFor(page, tile, factor, { column, row }, round = Math.ceil) {
    const [x, y] = [column * tile * factor, row * tile * factor];
    const [across, down] = [
      Math.min(tile * factor, page.width - x),
      Math.min(tile * factor, page.height - y),
    ];
    const path = `${x},${y},${across},${down}/${Math.max(1, round(across / factor))},/0/default.jpg`;
    return readImageRequest(path, page, 2);
  }

  test('stretches the tiles of a narrow last column, which are put back in shape', async () => {
    const page = scan(7, 1045, 1101);
    const levels = levelsOf(page, 256);
    expect(requestFor(page, 256, 2, { column: 2, row: 0 }).size).toEqual({ width: 11, height: 268 });
    const picture = await saved(levels, 2, (cell) => page.part(requestFor(page, 256, 2, cell)));
    await expectShows(picture, page, levels[2]);
  });

  test('has no size of scan whose tiles are refused or taken for shrunk', () => {
    const side = fc.integer({ min: 800, max: 9000 });
    const [tiles, factors] = [fc.constantFrom(256, 512, 1024), fc.constantFrom(1, 2, 4, 8)];
    const fitsAll = (width, height, tile, factor, round) => {
      const level = {
        width: Math.ceil(width / factor),
        height: Math.ceil(height / factor),
        tileWidth: tile,
        tileHeight: tile,
        overlap: 0,
      };
      const levels = [level, { ...level, width, height }];
      const { cells } = planTiles({ detail: 'shown', highestDetail: 'full' }, levels, 0);
      const sent = cells.map((cell) => ({
        cell,
        bytes: Buffer.of(),
        size: requestFor({ width, height }, tile, factor, cell, round).size,
      }));
      return fitTiles(level, sent).scale === 1;
    };
    fc.assert(
      fc.property(side, side, tiles, factors, fc.constantFrom(Math.ceil, Math.round, Math.floor), fitsAll),
      { seed: 16, numRuns: 1000 },
    );
  });

  const page = scan(7, 1301, 903);
  const levels = levelsOf(page, 512);

  test.for([
    ['its width', ({ width }) => 400 / width],
    ['both sides', ({ width, height }) => 400 / Math.max(width, height)],
    ['its area', ({ width, height }) => 400 / Math.sqrt(width * height)],
  ])('that limits %s gives a smaller picture, which says so', async ([, limit]) => {
    const picture = await saved(levels, 2, (cell) => {
      const { region, size } = requestFor(page, 512, 1, cell);
      return page.part({ region, size: scaled(size, Math.min(1, limit(size))) });
    });
    expect(picture).toMatchObject({ shrunk: true, original: { width: 1301 } });
    await expectShows(picture, page, scaled(page, 400 / 512));
  });

  test('that sends one error picture for every tile has not shrunk them', async () => {
    const region = { x: 0, y: 0, width: 1000, height: 500 };
    await expect(saved(levels, 2, () => scan(998, 256, 256).jpeg(), region)).rejects.toMatchObject({
      code: 'tile-wrong',
    });
  });

  test('whose small tiles no one limit explains is refused', () => {
    const sizes = [400, 300].map((side) => ({ width: side, height: side }));
    const sent = cellsOf(levels[2], { x: 0, y: 0, width: 1000, height: 500 }).map((cell, at) => ({
      cell,
      bytes: Buffer.of(at),
      size: sizes[at],
    }));
    expect(() => fitTiles(levels[2], sent)).toThrow('of the wrong size');
  });
});
