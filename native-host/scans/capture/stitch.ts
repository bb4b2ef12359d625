import pMap from 'p-map';
import sharp from 'sharp';
import { cellsOf } from '../../../policy/detail.ts';
import type { Cell, Level, Region } from '../../../policy/detail.ts';
import { refuse } from '../../../protocol/save-refusals.ts';
import { kindOf } from '../intake/file-kind.ts';

const CHANNELS = 3;
const LONGEST_JPEG_SIDE = 65_500;
/** Servers round the size of a level up or down, and viewers cannot know which. */
const ROUNDING = 1;

/** Where a tile's picture lies along one axis of its level, and which part of it is its own. */
function spanOf(index: number, tile: number, level: number, overlap: number): Span {
  const from = index * tile;
  const origin = Math.max(0, from - overlap);
  const to = Math.min(level, from + tile);
  const length = Math.min(level, to + overlap) - origin;
  return { origin, from, to, length, padded: from + tile + overlap - origin, atEdge: to + overlap >= level };
}

interface Span {
  origin: number;
  from: number;
  to: number;
  /** How long the picture should be. */
  length: number;
  /** How long it is where a server fills up the tiles at the edge. */
  padded: number;
  atEdge: boolean;
}

/** A picture of another size is an error tile, or one of another level. */
function fits(length: number, span: Span): boolean {
  return length === span.padded || Math.abs(length - span.length) <= (span.atEdge ? ROUNDING : 0);
}

async function decode(bytes: Buffer | undefined, cell: Cell, across: Span, down: Span): Promise<Tile> {
  try {
    if (!bytes || kindOf(bytes) === 'pdf') throw new Error('No image.');
    const limitInputPixels = (across.padded + ROUNDING) * (down.padded + ROUNDING);
    const { data, info } = await sharp(bytes, { failOn: 'error', limitInputPixels })
      .flatten({ background: 'white' })
      .toColourspace('srgb')
      .raw({ depth: 'uchar' })
      .toBuffer({ resolveWithObject: true });
    if (fits(info.width, across) && fits(info.height, down)) return { data, ...info };
  } catch {
    // Damage and a wrong size are refused alike.
  }
  throw refuse.wrongTile(cell.column, cell.row);
}

interface Tile {
  data: Buffer;
  width: number;
  height: number;
}

/**
 * Copies each tile's own pixels into one picture of the area. Nothing is scaled, and no pixel is made up:
 * where the tiles at an edge are a pixel short, so is the picture. `tiles` run row by row.
 */
export async function stitch(level: Level, area: Region, tiles: readonly Buffer[]): Promise<Buffer> {
  sharp.cache(false);
  const canvas = Buffer.allocUnsafeSlow(area.width * area.height * CHANNELS);
  let [right, bottom] = [area.x + area.width, area.y + area.height];

  async function paste(cell: Cell, index: number): Promise<void> {
    const across = spanOf(cell.column, level.tileWidth, level.width, level.overlap);
    const down = spanOf(cell.row, level.tileHeight, level.height, level.overlap);
    const tile = await decode(tiles[index], cell, across, down);
    if (across.origin + tile.width < across.to) right = Math.min(right, across.origin + tile.width);
    if (down.origin + tile.height < down.to) bottom = Math.min(bottom, down.origin + tile.height);

    const left = Math.max(across.from, area.x);
    const length = (Math.min(across.to, right) - left) * CHANNELS;
    for (let y = Math.max(down.from, area.y); y < Math.min(down.to, bottom); y++) {
      const start = ((y - down.origin) * tile.width + left - across.origin) * CHANNELS;
      tile.data.copy(canvas, ((y - area.y) * area.width + left - area.x) * CHANNELS, start, start + length);
    }
  }
  await pMap(cellsOf(level, area), paste, { concurrency: 4 });

  const [width, height] = [right - area.x, bottom - area.y];
  const picture = sharp(canvas, {
    raw: { width: area.width, height: area.height, channels: CHANNELS },
    limitInputPixels: false,
  }).extract({ left: 0, top: 0, width, height });
  if (Math.max(width, height) > LONGEST_JPEG_SIDE) return picture.png().toBuffer();
  // Optimised coding would hold the whole picture in memory a second time.
  return picture.jpeg({ quality: 95, chromaSubsampling: '4:4:4', optimiseCoding: false }).toBuffer();
}
