import { MAX_SCAN_BYTES, MAX_SCAN_PIXELS } from '../../../policy/detail.ts';
import type { Size } from '../../../policy/detail.ts';
import type { Sharp, SharpOptions } from 'sharp';
import { messageOf } from '../../../protocol/errors.ts';
import { isWrittenToItsEnd } from './file-end.ts';
import { kindOf } from './file-kind.ts';
import type { ImageKind } from '../../platform/image-formats.ts';
import { Refusal } from './refusal.ts';

const THUMBNAIL_SIDE = 160;
/** The JPEG decoder only warns of these, and paints the rest grey. Its other warnings are about trifles. */
const LOST_PIXELS = /premature end|bad (?:huffman|arithmetic) code|instead of RST/i;

const READ_AS: Record<ImageKind, SharpOptions> = {
  jpg: { failOn: 'warning' },
  png: {},
  tif: {},
  webp: { pages: -1 },
  gif: { pages: -1 },
};

/** An image that has been decoded to its end. */
export interface Scan extends Size {
  bytes: Buffer;
  extension: ImageKind;
  /** A small JPEG. */
  thumbnail: Buffer;
}

export function checkLength(bytes: number): void {
  if (bytes > MAX_SCAN_BYTES) throw new Refusal('too-large', { limit: MAX_SCAN_BYTES / 1024 / 1024 });
}

export function checkPixels({ width, height }: Size): void {
  if (width * height > MAX_SCAN_PIXELS)
    throw new Refusal('too-many-pixels', { limit: MAX_SCAN_PIXELS / 1e6 });
}

/** Runs the decoder on an image of a bearable size, and turns its complaints into a refusal. */
export async function decoding<T>(
  bytes: Buffer,
  options: SharpOptions,
  work: (image: Sharp, size: Size) => Promise<T>,
): Promise<T> {
  const { default: sharp } = await import('sharp');
  sharp.cache(false);
  try {
    const image = sharp(bytes, { failOn: 'error', ...options, limitInputPixels: false });
    const { autoOrient: size } = await image.metadata();
    checkPixels(size);
    return await work(image, size);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (options.failOn !== 'warning' || LOST_PIXELS.test(messageOf(error))) throw new Refusal('damaged');
    return decoding(bytes, { ...options, failOn: 'error' }, work);
  }
}

/** From the header alone. */
export function sizeOfImage(bytes: Buffer): Promise<Size> {
  return decoding(bytes, {}, (_, size) => Promise.resolve(size));
}

/** Decodes the whole image, since a file that is cut short still has a sound header. Throws a `Refusal`. */
export async function verifyImage(bytes: Buffer): Promise<Scan> {
  checkLength(bytes.length);
  const extension = kindOf(bytes);
  if (extension === 'pdf') throw new Refusal('unsupported-format', { format: 'PDF' });
  if (!isWrittenToItsEnd(bytes, extension)) throw new Refusal('damaged');
  // Making the thumbnail reads every row, so one pass does for both.
  return decoding(bytes, READ_AS[extension], async (image, { width, height }) => {
    const small = image.autoOrient().resize(THUMBNAIL_SIDE, THUMBNAIL_SIDE, { fit: 'inside' });
    const thumbnail = await small.flatten({ background: 'white' }).jpeg({ quality: 70 }).toBuffer();
    return { bytes, extension, width, height, thumbnail };
  });
}
