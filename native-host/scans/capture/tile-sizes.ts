import type { Cell, Level, Size } from '../../../policy/detail.ts';
import { refuse } from '../../../protocol/save-refusals.ts';

/** Servers round the size of a level up or down, and viewers cannot know which. */
const ROUNDING = 1;
/** A server that shrinks a tile rounds once more. */
const SHRUNK_ROUNDING = 2;

const longSide = ({ width, height }: Size): number => Math.max(width, height);

/** What servers limit in an answer: its width, both of its sides, or its area. */
const LIMITED: ((size: Size) => number)[] = [
  ({ width }) => width,
  longSide,
  ({ width, height }) => Math.sqrt(width * height),
];

/** Where a tile's picture lies along one axis of its level, and which part of it is its own. */
export interface Span {
  origin: number;
  from: number;
  to: number;
  /** How long the picture should be. */
  length: number;
  /** How long it may be where a server fills up the tiles at the edge. */
  padded: number[];
  atEdge: boolean;
}

function spanOf(index: number, tile: number, level: number, overlap: number): Span {
  const from = index * tile;
  const origin = Math.max(0, from - overlap);
  const to = Math.min(level, from + tile);
  const length = Math.min(level, to + overlap) - origin;
  const atEdge = to + overlap >= level;
  const filled = atEdge ? [tile, from + tile + overlap - origin, tile + 2 * overlap] : [];
  return { origin, from, to, length, padded: filled.filter((each) => each > length), atEdge };
}

export function spansOf(level: Level, { column, row }: Cell): { across: Span; down: Span } {
  return {
    across: spanOf(column, level.tileWidth, level.width, level.overlap),
    down: spanOf(row, level.tileHeight, level.height, level.overlap),
  };
}

const isRounded = (length: number, span: Span): boolean =>
  Math.abs(length - span.length) <= (span.atEdge ? ROUNDING : 0);

const fits = (length: number, span: Span): boolean => isRounded(length, span) || span.padded.includes(length);

/**
 * Asked for one side only, as in IIIF's `w,`, a server works out the other from the tile's shape. The
 * rounding of a narrow tile's width then stretches its height by many pixels.
 */
function followsFrom(given: number, givenSpan: Span, other: number, otherSpan: Span): boolean {
  if (!givenSpan.atEdge || !isRounded(given, givenSpan)) return false;
  return Math.abs(other - otherSpan.length) <= ROUNDING + other / given;
}

/** The size at which a tile lies in its level, unless it is an error picture or has been shrunk. */
function sizeInLevel(level: Level, cell: Cell, { width, height }: Size): Size | undefined {
  const { across, down } = spansOf(level, cell);
  if (fits(width, across) && fits(height, down)) return { width, height };
  if (followsFrom(width, across, height, down)) return { width, height: down.length };
  if (followsFrom(height, down, width, across)) return { width: across.length, height };
  return undefined;
}

export interface SentTile {
  cell: Cell;
  bytes: Buffer;
  size: Size;
}

/**
 * Each tile with the size at which it lies in its level. `scale` is less than 1 where one limit of the
 * server's explains every tile that is too small. Any other misfit is refused.
 */
export function fitTiles(
  level: Level,
  sent: readonly SentTile[],
): { tiles: (SentTile & { fitted: Size })[]; scale: number } {
  const tiles = sent.map((tile) => {
    const { across, down } = spansOf(level, tile.cell);
    const due = { width: across.length, height: down.length };
    const inLevel = sizeInLevel(level, tile.cell, tile.size);
    return { ...tile, due, fitted: inLevel ?? due, isMisfit: !inLevel };
  });
  const misfits = tiles.filter(({ isMisfit }) => isMisfit);
  const [first] = misfits;
  if (!first) return { tiles, scale: 1 };

  // An error picture is the same wherever it stands in.
  const differ = misfits.some(({ bytes }) => !bytes.equals(first.bytes));
  for (const measure of differ ? LIMITED : []) {
    const limit = Math.max(...misfits.map(({ size }) => measure(size)));
    const scaleOf = (due: Size): number => Math.min(1, limit / measure(due));
    const explainsAll = tiles.every(({ size, due, isMisfit }) => {
      const scale = scaleOf(due);
      const off = Math.max(
        Math.abs(size.width - due.width * scale),
        Math.abs(size.height - due.height * scale),
      );
      return off <= SHRUNK_ROUNDING || (!isMisfit && scale === 1);
    });
    if (explainsAll)
      return { tiles, scale: Math.min(...misfits.map(({ size, due }) => longSide(size) / longSide(due))) };
  }
  throw refuse.wrongTile(first.cell.column, first.cell.row);
}

/** Whether the one tile of a level has been filled up beyond the level's edge. */
export function isPadded(level: Level, { width, height }: Size): boolean {
  const { across, down } = spansOf(level, { column: 0, row: 0 });
  return fits(width, across) && fits(height, down) && !(isRounded(width, across) && isRounded(height, down));
}
