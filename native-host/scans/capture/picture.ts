import { hasShapeOf, isScanSized, isSmaller } from '../../../policy/detail.ts';
import { regionAt, regionIn } from '../../../policy/region.ts';
import type { Region, RegionWish, Size } from '../../../policy/region.ts';
import type { Tiling } from '../../../protocol/capture.ts';
import { refuse } from '../../../protocol/save-refusals.ts';
import { kindOf } from '../intake/file-kind.ts';
import { decoding, sizeOfImage } from '../intake/decoding.ts';
import { isPadded } from './tile-sizes.ts';

/** Paper never compresses this well, so only then is a picture looked at more closely. */
const FLAT_BYTES_A_PIXEL = 0.04;
const FLAT_SHARE = 0.97;

function sizeOf(bytes: Buffer): Promise<Size> {
  if (kindOf(bytes) === 'pdf') throw refuse.unknownViewer();
  return sizeOfImage(bytes);
}

/** One flat colour with at most a few words on it. Even a blank page has grain, edges and shadows. */
async function isPlaceholder(bytes: Buffer, { width, height }: Size): Promise<boolean> {
  if (bytes.length > width * height * FLAT_BYTES_A_PIXEL) return false;
  const tones = await decoding(bytes, {}, (image) =>
    image.resize(400, 400, { fit: 'inside' }).flatten({ background: 'white' }).greyscale().raw().toBuffer(),
  );
  const counts = new Uint32Array(256);
  for (const tone of tones) counts[tone] = (counts[tone] ?? 0) + 1;
  return Math.max(...counts) >= tones.length * FLAT_SHARE;
}

function cutOut(bytes: Buffer, { x: left, y: top, width, height }: Region): Promise<Buffer> {
  return decoding(bytes, {}, (image) =>
    image.autoOrient().extract({ left, top, width, height }).png().toBuffer(),
  );
}

function regionOf(original: Size, wish: RegionWish | undefined): Region | undefined {
  const region = wish && regionIn(original, wish);
  if (region && 'refused' in region) throw refuse.badRegion(region);
  return region;
}

async function wholeImage(bytes: Buffer, wish: RegionWish | undefined): Promise<Picture> {
  const original = await sizeOf(bytes);
  if (!isScanSized(original)) throw refuse.onlyThumbnail(original);
  if (await isPlaceholder(bytes, original)) throw refuse.placeholder();
  const region = regionOf(original, wish);
  return { bytes: region ? await cutOut(bytes, region) : bytes, original, region, shrunk: false };
}

/** Gives the size of a level that is one file. Servers may scale it, but an error picture has another shape. */
async function checkOnlyTile(bytes: Buffer, level: Size): Promise<Size> {
  const size = await sizeOf(bytes);
  if (!hasShapeOf(size, level)) throw refuse.wrongTile(0, 0);
  if (await isPlaceholder(bytes, size)) throw refuse.placeholder();
  return size;
}

async function tiledImage(pieces: readonly Buffer[], { level, area }: Tiling): Promise<Buffer> {
  const [first = Buffer.alloc(0)] = pieces;
  const isOneTile = level.tileWidth >= level.width && level.tileHeight >= level.height;
  if (isOneTile && !isPadded(level, await sizeOf(first))) {
    const size = await checkOnlyTile(first, level);
    const isAll = area.width === level.width && area.height === level.height;
    return isAll ? first : cutOut(first, regionAt(size, level, area));
  }
  const { stitch } = await import('./stitch.ts');
  return stitch(level, area, pieces);
}

export interface Picture {
  bytes: Buffer;
  /** The size of the archive's scan, in whose pixels a region is given. */
  original: Size;
  /** The part of it that the bytes show. */
  region: Region | undefined;
  /** The server sent fewer pixels than its viewer asked for. */
  shrunk: boolean;
}

/** The file to be saved, from what the browser sent. A whole image keeps its bytes. */
export async function pictureFrom(
  pieces: readonly Buffer[],
  tiling: Tiling | undefined,
  wish: RegionWish | undefined,
): Promise<Picture> {
  if (!tiling) return wholeImage(pieces[0] ?? Buffer.alloc(0), wish);
  const { original, area } = tiling;
  const bytes = await tiledImage(pieces, tiling);
  return { bytes, original, region: regionOf(original, wish), shrunk: isSmaller(await sizeOf(bytes), area) };
}
