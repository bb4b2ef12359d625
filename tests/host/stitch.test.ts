import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { pictureFrom } from '../../native-host/scans/capture/picture.ts';
import { stitch } from '../../native-host/scans/capture/stitch.ts';
import { cellsOf, planTiles } from '../../policy/detail.ts';
import { checkMarks, scan } from '../practice/scans.ts';

const page = scan(7, 901, 603);
const whole = { x: 0, y: 0, width: page.width, height: page.height };
const levelOf = (overlap, more) => ({
  width: 901,
  height: 603,
  tileWidth: 254,
  tileHeight: 200,
  overlap,
  ...more,
});

function tilesOf(level, area = whole) {
  const { tileWidth, tileHeight, overlap } = level;
  return Promise.all(
    cellsOf(level, area).map(({ column, row }) => {
      const [left, top] = [
        Math.max(0, column * tileWidth - overlap),
        Math.max(0, row * tileHeight - overlap),
      ];
      const [right, bottom] = [(column + 1) * tileWidth + overlap, (row + 1) * tileHeight + overlap];
      return page.tile({ width: page.width, height: page.height }, left, top, right - left, bottom - top);
    }),
  );
}

async function expectRight(bytes, area = whole) {
  const check = await checkMarks(bytes, page, area);
  expect(check).toMatchObject({ width: area.width, height: area.height, wrong: [] });
  expect(check.worstBlock).toBeLessThan(6);
}

describe('stitching', () => {
  test.for([0, 1, 4])('tiles that overlap by %i px', async (overlap) => {
    await expectRight(await stitch(levelOf(overlap), whole, await tilesOf(levelOf(overlap))));
  });

  test('a region across seams', async () => {
    const area = { x: 253, y: 199, width: 500, height: 202 };
    await expectRight(await stitch(levelOf(1), area, await tilesOf(levelOf(1), area)), area);
  });

  test('a level that the server has rounded down gains no made-up pixel', async () => {
    const level = levelOf(0, { width: 902, height: 604 });
    await expectRight(await stitch(level, { ...whole, width: 902, height: 604 }, await tilesOf(level)));
  });

  test('edge tiles that are padded, grey or with alpha', async () => {
    const pad = (tile, at) => {
      const image = sharp(tile).resize(254, 200, {
        fit: 'contain',
        position: 'left top',
        withoutEnlargement: true,
      });
      return (at === 0 ? image.toColourspace('b-w') : image.ensureAlpha()).png().toBuffer();
    };
    const tiles = await Promise.all((await tilesOf(levelOf(0))).map(pad));
    expect(await checkMarks(await stitch(levelOf(0), whole, tiles), page)).toMatchObject({
      width: 901,
      height: 603,
      wrong: [],
    });
  });

  test.for([
    ['cut short', (tile) => tile.subarray(0, tile.length / 2)],
    ['of another size', (tile) => sharp(tile).resize(128).toBuffer()],
    ['no image', () => Buffer.from('<html>')],
    ['missing', () => undefined],
  ])('a tile that is %s is refused', async ([, spoil]) => {
    const tiles = await tilesOf(levelOf(0));
    tiles[5] = await spoil(tiles[5]);
    await expect(stitch(levelOf(0), whole, tiles)).rejects.toMatchObject({ code: 'tile-wrong' });
  });

  test('the check itself sees swapped tiles, and a seam that is off by one pixel', async () => {
    const tiles = await tilesOf(levelOf(0));
    [tiles[1], tiles[2]] = [tiles[2], tiles[1]];
    expect((await checkMarks(await stitch(levelOf(0), whole, tiles), page)).wrong).not.toEqual([]);
    const shifted = await tilesOf(levelOf(0));
    shifted[1] = await page.tile({ width: 901, height: 603 }, 255, 0, 254, 200);
    expect((await checkMarks(await stitch(levelOf(0), whole, shifted), page)).worstBlock).toBeGreaterThan(10);
  });
});

describe('a level that is one file', () => {
  const level = levelOf(0, { tileWidth: 901, tileHeight: 603 });
  const from = async (bytes) => pictureFrom([await bytes], { level, area: whole, original: level });

  test.for([901, 900, 600])(
    'keeps its bytes at %i px, and says whether the server shrank it',
    async (width) => {
      const { bytes, shrunk } = await from(page.jpeg(width));
      expect([bytes.equals(await page.jpeg(width)), shrunk]).toEqual([true, width === 600]);
    },
  );

  test('is refused where an error picture or a placeholder came in its place', async () => {
    await expect(from(scan(998, 256, 256).jpeg())).rejects.toMatchObject({ code: 'tile-wrong' });
    const grey = sharp({ create: { width: 901, height: 603, channels: 3, background: '#ccc' } });
    await expect(from(grey.jpeg().toBuffer())).rejects.toMatchObject({ code: 'placeholder' });
  });
});

describe('the plan of a save', () => {
  const levels = [1000, 2000, 4000, 8000].map((width) => ({
    width,
    height: width / 2,
    tileWidth: 500,
    tileHeight: 500,
    overlap: 0,
  }));
  const region = (width) => ({ x: 0, y: 0, width, height: 2000 });
  test.for([
    [{ detail: 'shown', highestDetail: 'shown' }, { levelIndex: 1 }],
    [{ detail: 'readable', highestDetail: 'readable' }, { levelIndex: 1 }],
    [{ detail: 'full', highestDetail: 'full' }, { levelIndex: 3 }],
    [{ detail: 'full', highestDetail: 'readable' }, { refused: 'detail-not-permitted' }],
    [{ detail: 'full', highestDetail: 'shown', region: region(10) }, { refused: 'detail-not-permitted' }],
    [{ detail: 'full', highestDetail: 'readable', region: region(4000) }, { levelIndex: 3 }],
    [
      { detail: 'full', highestDetail: 'readable', region: region(4001) },
      { refused: 'region-too-large', tiles: 36, permitted: 32 },
    ],
    [{ detail: 'full', highestDetail: 'full', region: region(8001) }, { refused: 'bad-region' }],
  ])('%j', ([wish, plan]) => expect(planTiles(wish, levels, 1)).toMatchObject(plan));

  test('full is permitted where readable is already the original', () => {
    expect(planTiles({ detail: 'full', highestDetail: 'readable' }, levels.slice(0, 2), 0)).toMatchObject({
      levelIndex: 1,
    });
  });
});
