import pMap from 'p-map';
import sharp from 'sharp';
import { cellsOf } from '../../../policy/detail.ts';
import type { Cell, Level, Region, Size } from '../../../policy/detail.ts';
import { refuse } from '../../../protocol/save-refusals.ts';
import { kindOf } from '../intake/file-kind.ts';
import { fitTiles, spansOf } from './tile-sizes.ts';
import type { SentTile } from './tile-sizes.ts';

const CHANNELS = 3;
const LONGEST_JPEG_SIDE = 65_500;
const AT_ONCE = { concurrency: 4 };

function refusing(cell: Cell): () => never {
  return () => {
    throw refuse.wrongTile(cell.column, cell.row);
  };
}

async function measure(cell: Cell, bytes: Buffer | undefined): Promise<SentTile> {
  if (!bytes || kindOf(bytes) === 'pdf') throw new Error('No image.');
  const { width, height } = await sharp(bytes).metadata();
  return { cell, bytes, size: { width, height } };
}

function decode(bytes: Buffer, { width, height }: Size): Promise<Buffer> {
  return sharp(bytes, { failOn: 'error' })
    .resize(width, height, { fit: 'fill' })
    .flatten({ background: 'white' })
    .toColourspace('srgb')
    .raw({ depth: 'uchar' })
    .toBuffer();
}

/**
 * Copies each tile's own pixels into one picture of the area. No pixel is made up: where the tiles at an
 * edge are a pixel short, so is the picture, and where the server shrank them, it is as much smaller.
 * `pieces` run row by row.
 */
export async function stitch(level: Level, area: Region, pieces: readonly Buffer[]): Promise<Buffer> {
  sharp.cache(false);
  const sent = await pMap(
    cellsOf(level, area),
    (cell, index) => measure(cell, pieces[index]).catch(refusing(cell)),
    AT_ONCE,
  );
  const { tiles, scale } = fitTiles(level, sent);
  const canvas = Buffer.allocUnsafeSlow(area.width * area.height * CHANNELS);
  let [right, bottom] = [area.x + area.width, area.y + area.height];

  async function paste({ cell, bytes, fitted }: SentTile & { fitted: Size }): Promise<void> {
    const { across, down } = spansOf(level, cell);
    const data = await decode(bytes, fitted).catch(refusing(cell));
    if (across.origin + fitted.width < across.to) right = Math.min(right, across.origin + fitted.width);
    if (down.origin + fitted.height < down.to) bottom = Math.min(bottom, down.origin + fitted.height);

    const left = Math.max(across.from, area.x);
    const length = (Math.min(across.to, right) - left) * CHANNELS;
    for (let y = Math.max(down.from, area.y); y < Math.min(down.to, bottom); y++) {
      const start = ((y - down.origin) * fitted.width + left - across.origin) * CHANNELS;
      data.copy(canvas, ((y - area.y) * area.width + left - area.x) * CHANNELS, start, start + length);
    }
  }
  await pMap(tiles, paste, AT_ONCE);

  const [width, height] = [right - area.x, bottom - area.y];
  const picture = sharp(canvas, {
    raw: { width: area.width, height: area.height, channels: CHANNELS },
    limitInputPixels: false,
  }).extract({ left: 0, top: 0, width, height });
  const shrunk = (length: number): number => Math.max(1, Math.round(length * scale));
  if (scale < 1) picture.resize(shrunk(width), shrunk(height), { fit: 'fill' });
  if (Math.max(width, height) > LONGEST_JPEG_SIDE) return picture.png().toBuffer();
  // Optimised coding would hold the whole picture in memory a second time.
  return picture.jpeg({ quality: 95, chromaSubsampling: '4:4:4', optimiseCoding: false }).toBuffer();
}
