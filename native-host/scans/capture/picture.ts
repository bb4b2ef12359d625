import { isScanSized, liesWithin } from '../../../policy/detail.ts';
import type { Region, Size } from '../../../policy/detail.ts';
import type { Tiling } from '../../../protocol/capture.ts';
import { refuse } from '../../../protocol/save-refusals.ts';
import { kindOf } from '../intake/file-kind.ts';
import { decoding } from '../intake/verify.ts';

/** Paper never compresses this well, so only then is a picture looked at more closely. */
const FLAT_BYTES_A_PIXEL = 0.04;
const FLAT_SHARE = 0.97;
const SHAPE_TOLERANCE = 0.02;

function sizeOf(bytes: Buffer): Promise<Size> {
  if (kindOf(bytes) === 'pdf') throw refuse.unknownViewer();
  return decoding(bytes, {}, (_, size) => Promise.resolve(size));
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

async function wholeImage(
  bytes: Buffer,
  region: Region | undefined,
): Promise<{ bytes: Buffer; original: Size }> {
  const original = await sizeOf(bytes);
  if (!isScanSized(original)) throw refuse.onlyThumbnail(original);
  if (await isPlaceholder(bytes, original)) throw refuse.placeholder();
  if (!region) return { bytes, original };
  if (!liesWithin(region, original)) throw refuse.badRegion(original);
  const { x: left, y: top, width, height } = region;
  const part = await decoding(bytes, {}, (image) =>
    image.autoOrient().extract({ left, top, width, height }).png().toBuffer(),
  );
  return { bytes: part, original };
}

/** A level that is one file keeps its bytes. Servers may scale it, but an error picture has another shape. */
async function onlyTile(bytes: Buffer, level: Size): Promise<Buffer> {
  const size = await sizeOf(bytes);
  const heightByShape = (size.width * level.height) / level.width;
  if (Math.abs(size.height - heightByShape) > 2 + heightByShape * SHAPE_TOLERANCE)
    throw refuse.wrongTile(0, 0);
  if (await isPlaceholder(bytes, size)) throw refuse.placeholder();
  return bytes;
}

/** The file to be saved, from what the browser sent. A whole image keeps its bytes. */
export async function pictureFrom(
  pieces: readonly Buffer[],
  tiling: Tiling | undefined,
  region: Region | undefined,
): Promise<{ bytes: Buffer; original: Size }> {
  const [first = Buffer.alloc(0)] = pieces;
  if (!tiling) return wholeImage(first, region);

  const { level, area, original } = tiling;
  const isOneFile = !region && level.tileWidth === level.width && level.tileHeight === level.height;
  if (isOneFile) return { bytes: await onlyTile(first, level), original };
  const { stitch } = await import('./stitch.ts');
  return { bytes: await stitch(level, area, pieces), original };
}
