import { Refusal } from './refusal.ts';
import { directoryAt } from './tiff-directories.ts';
import type { Directory } from './tiff-directories.ts';

const UNCOMPRESSED = 1;
/** The photometric interpretations in which zero bytes are black. */
const ZERO_IS_BLACK = [1, 2];
/** Writers pad a strip, or a file, with fewer bytes. */
const MOST_PADDING = 1024;

interface Piece {
  start: number;
  end: number;
}

/** An image's strips or tiles. */
function piecesOf(directory: Directory): Piece[] {
  const lengths = [...directory.values('stripLengths'), ...directory.values('tileLengths')];
  const starts = [...directory.values('stripOffsets'), ...directory.values('tileOffsets')];
  return starts.map((start, index) => ({ start, end: start + (lengths[index] ?? 0) }));
}

const isSet = (byte: number): boolean => byte !== 0;
const endOf = (pieces: readonly Piece[]): number => pieces.reduce((most, { end }) => Math.max(most, end), 0);

/** Whether the pixels end in zeros that were reserved for them. A directory that follows them was written later. */
function endsUnfilled(bytes: Buffer, directory: Directory, pieces: readonly Piece[]): boolean {
  const [start, end] = [
    pieces.reduce((least, piece) => Math.min(least, piece.start), Infinity),
    endOf(pieces),
  ];
  if (directory.start >= end) return false;
  const data = bytes.subarray(start, end);
  const zeros = data.length - 1 - data.findLastIndex(isSet);
  const [compression = UNCOMPRESSED] = directory.values('compression');
  if (compression !== UNCOMPRESSED) return zeros > Math.min(MOST_PADDING, Math.max(8, data.length / 16));
  if (!ZERO_IS_BLACK.includes(directory.values('photometric')[0] ?? 1)) return false;
  // The last tile is padded with zeros beyond the picture's edge.
  const lastTile = directory.values('tileLengths').at(-1);
  if (lastTile !== undefined) return zeros >= lastTile;
  const row = data.length / (directory.values('height')[0] ?? 1);
  // A black frame around the picture is as deep at its top.
  return zeros >= Math.max(2 * row, 2 * data.findIndex(isSet));
}

/** Where the last thing ends that a directory points to, by itself or through another. */
function reachOf(bytes: Buffer, directory: Directory): number {
  const inner = (['subDirectories', 'exif', 'gps'] as const)
    .flatMap((tag) => directory.values(tag))
    .flatMap((start) => {
      try {
        return directoryAt(bytes, start);
      } catch {
        // Editors leave such pointers dangling, and no picture is lost by that.
        return [];
      }
    });
  return endOf([directory, ...inner].flatMap((each) => [each, ...piecesOf(each)]));
}

/** A scanner adds a page's pixels first, and only then links the page to those before it. */
function hasUnlinkedPage(bytes: Buffer, chain: readonly Directory[]): boolean {
  const reach = chain.reduce((most, directory) => Math.max(most, reachOf(bytes, directory)), 0);
  return bytes.length - reach > Math.max(MOST_PADDING, reach / chain.length / 50);
}

function announcesMorePages(chain: readonly Directory[]): boolean {
  const [number, total = 0] = chain.at(-1)?.values('pageNumber') ?? [];
  return number === chain.length - 1 && total > chain.length;
}

/** Refuses a TIFF that is cut short, or that would decode although its writer has not finished. */
export function checkTiffEnd(bytes: Buffer, chain: readonly Directory[]): void {
  for (const directory of chain) {
    const pieces = piecesOf(directory);
    if (pieces.length === 0 || endOf(pieces) > bytes.length) throw new Refusal('damaged');
    if (pieces.some(({ start }) => start === 0) || endsUnfilled(bytes, directory, pieces))
      throw new Refusal('unfinished');
  }
  if (hasUnlinkedPage(bytes, chain) || announcesMorePages(chain)) throw new Refusal('unfinished');
}
