import { regionAt, regionIn, wholeOf } from './region.ts';
import type { Region, RegionRefusal, RegionWish, Size } from './region.ts';

export type { Region, Size };

/** From the least load on the archive to the most. */
export const DETAILS = ['shown', 'readable', 'full'] as const;
export type Detail = (typeof DETAILS)[number];

export const DEFAULT_DETAIL: Detail = 'readable';
/** An agent's eyes take no more than this, and its client would scale the rest away. */
export const VIEW_LONG_SIDE = 2000;
/** A scan that fills a view. More would not make it more legible as a whole, and a part can be had sharper. */
export const READABLE_LONG_SIDE = VIEW_LONG_SIDE;
/** The permission `readable` reaches to the lowest level of this size, which leaves room for sharp regions. */
export const PERMITTED_LONG_SIDE = 3000;
export const TILES_PER_SECOND = 3;
export const MAX_SCAN_PIXELS = 300_000_000;
export const MAX_SCAN_BYTES = 500 * 1024 * 1024;

/** No real viewer comes near this within the pixel limit. */
const MAX_TILES = 20_000;
const SHAPE_TOLERANCE = 0.02;

/** One level of a tiled scan. */
export interface Level extends Size {
  tileWidth: number;
  tileHeight: number;
  /** The pixels that a tile shares with each neighbour. */
  overlap: number;
}

/** Anything smaller is a thumbnail, a logo or a preview. */
export function isScanSized({ width, height }: Size): boolean {
  return Math.max(width, height) >= 800 && Math.min(width, height) >= 300;
}

export function exceeds(detail: Detail, highest: Detail): boolean {
  return DETAILS.indexOf(detail) > DETAILS.indexOf(highest);
}

/** The index of the level for a detail. Levels run from the smallest to the original. */
function levelFor(detail: Detail, levels: readonly Level[], shownLevel: number, longSide: number): number {
  if (detail === 'shown') return shownLevel;
  const readable = levels.findIndex((level) => Math.max(level.width, level.height) >= longSide);
  return detail === 'readable' && readable !== -1 ? readable : levels.length - 1;
}

/** A level's last pixel may be a rounding that its server does not share, so it gets no tile of its own. */
function withoutSlivers(area: Region, level: Level): Region {
  const trimmed = (from: number, length: number, whole: number, tile: number): number =>
    length > 1 && from + length === whole && whole % tile === 1 ? length - 1 : length;
  return {
    ...area,
    width: trimmed(area.x, area.width, level.width, level.tileWidth),
    height: trimmed(area.y, area.height, level.height, level.tileHeight),
  };
}

/** Whether a picture has lost more pixels than rounding explains. */
export function isSmaller(size: Size, than: Size): boolean {
  return Math.max(size.width, size.height) < Math.max(than.width, than.height) - 1;
}

/** Whether a picture could be a scaled copy of another. */
export function hasShapeOf(size: Size, other: Size): boolean {
  const heightByShape = (size.width * other.height) / other.width;
  return Math.abs(size.height - heightByShape) <= 2 + heightByShape * SHAPE_TOLERANCE;
}

export interface Cell {
  column: number;
  row: number;
}

/** The tiles of a level that an area of it touches, row by row. */
export function cellsOf(level: Level, area: Region): Cell[] {
  const cells: Cell[] = [];
  for (
    let row = Math.floor(area.y / level.tileHeight);
    row * level.tileHeight < area.y + area.height;
    row++
  ) {
    let column = Math.floor(area.x / level.tileWidth);
    for (; column * level.tileWidth < area.x + area.width; column++) cells.push({ column, row });
  }
  return cells;
}

function tileCount(level: Level): number {
  return Math.ceil(level.width / level.tileWidth) * Math.ceil(level.height / level.tileHeight);
}

interface TileWish {
  detail: Detail;
  /** The highest detail that the human permits. */
  highestDetail: Detail;
  region?: RegionWish | undefined;
}

export interface TilePlan {
  levelIndex: number;
  level: Level;
  original: Size;
  /** What is to be saved, in the level's pixels. */
  area: Region;
  cells: Cell[];
}

export type PlanRefusal =
  | RegionRefusal
  | { refused: 'too-large'; size: Size }
  | { refused: 'detail-not-permitted' }
  | { refused: 'region-too-large'; tiles: number; permitted: number };

/** Which tiles a save takes, or why it may take none. Levels run from the smallest to the original. */
export function planTiles(
  wish: TileWish,
  levels: readonly Level[],
  shownLevel: number,
): TilePlan | PlanRefusal {
  const levelIndex = levelFor(wish.detail, levels, shownLevel, READABLE_LONG_SIDE);
  const permittedIndex = levelFor(wish.highestDetail, levels, shownLevel, PERMITTED_LONG_SIDE);
  const [level, permitted, last] = [levels[levelIndex], levels[permittedIndex], levels.at(-1)];
  if (!level || !permitted || !last) throw new RangeError('The level on screen is none of the levels.');

  const original = { width: last.width, height: last.height };
  const region = wish.region ? regionIn(original, wish.region) : wholeOf(original);
  if ('refused' in region) return region;
  const exact = regionAt(level, original, region);
  const area = level === last ? exact : withoutSlivers(exact, level);
  const tiles = (area.width / level.tileWidth) * (area.height / level.tileHeight);
  if (area.width * area.height > MAX_SCAN_PIXELS || tiles > MAX_TILES)
    return { refused: 'too-large', size: area };

  const cells = cellsOf(level, area);
  if (exceeds(wish.detail, wish.highestDetail)) {
    // `shown` permits no request at all, so it leaves a region nothing to spend.
    if (wish.highestDetail === 'shown') return { refused: 'detail-not-permitted' };
    if (levelIndex > permittedIndex && !wish.region) return { refused: 'detail-not-permitted' };
    if (cells.length > tileCount(permitted))
      return { refused: 'region-too-large', tiles: cells.length, permitted: tileCount(permitted) };
  }
  return { levelIndex, level, original, area, cells };
}
