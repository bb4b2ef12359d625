import type { Sharp, SharpOptions } from 'sharp';
import type { Size } from '../../../policy/detail.ts';
import type { ImageKind } from '../../platform/image-formats.ts';
import { decodeHeic, loadHeif } from './heic.ts';
import { decodeJpeg2000 } from './jpeg-2000.ts';
import { tidyJpeg } from './jpeg-stream.ts';
import { checkPixels } from './limits.ts';
import { loadPdfium } from './pdfium.ts';
import { imageOf, loadSharp, pixelsOf } from './pixels.ts';
import type { Pixels } from './pixels.ts';
import { directoriesOf } from './tiff-directories.ts';

/** Pixels count as square up to the first ratio of their sides. Past the second, the file's resolution is nonsense. */
const [SQUARE, MOST_OBLONG] = [1.1, 4.5];

export interface OpenImage {
  image: Sharp;
  /** As it is shown. */
  size: Size;
}

async function opened(pixels: Pixels): Promise<OpenImage> {
  return { image: await imageOf(pixels), size: { width: pixels.width, height: pixels.height } };
}

/** A fax has half as many rows to the inch as columns. Gives the size with square pixels, where that is another. */
function unsquashed(bytes: Buffer, page: number, { width, height }: Size): Size | undefined {
  const directory = directoriesOf(bytes, page + 1)[page];
  const tallness =
    (directory?.values('xResolution')[0] ?? NaN) / (directory?.values('yResolution')[0] ?? NaN);
  const ratio = Math.max(tallness, 1 / tallness);
  if (!(ratio > SQUARE && ratio < MOST_OBLONG)) return undefined;
  return tallness > 1
    ? { width, height: Math.round(height * ratio) }
    : { width: Math.round(width * ratio), height };
}

/** An image of a kind that sharp reads, with square pixels. */
async function openWithSharp(bytes: Buffer, kind: ImageKind, options: SharpOptions): Promise<OpenImage> {
  const sharp = await loadSharp();
  const image = sharp(kind === 'jpg' ? tidyJpeg(bytes) : bytes, { ...options, limitInputPixels: false });
  const { autoOrient: size, orientation = 1, space, ...stored } = await image.metadata();
  checkPixels(size);
  // sharp would take the fourth byte of a Lab pixel for transparency.
  if (space.startsWith('lab')) image.pipelineColourspace('srgb');
  const square = kind === 'tif' && unsquashed(bytes, options.page ?? 0, stored);
  if (!square) return { image, size };
  checkPixels(square);
  const [width, height] = orientation > 4 ? [square.height, square.width] : [square.width, square.height];
  return opened(await pixelsOf(image.autoOrient().resize(width, height, { fit: 'fill', kernel: 'linear' })));
}

/** Loads the decoder apart from using it, so that a broken installation is not blamed on a file. */
export async function openerOf(
  kind: ImageKind,
): Promise<(bytes: Buffer, options: SharpOptions) => Promise<OpenImage>> {
  await loadSharp();
  if (kind === 'heic') {
    const heif = await loadHeif();
    return (bytes) => opened(decodeHeic(heif, bytes));
  }
  if (kind === 'jp2') {
    await loadPdfium();
    return async (bytes) => opened(await decodeJpeg2000(bytes));
  }
  return (bytes, options) => openWithSharp(bytes, kind, options);
}
