import type { SharpOptions } from 'sharp';
import type { Size } from '../../../policy/detail.ts';
import type { ImageKind } from '../../platform/image-formats.ts';
import { isBlank } from './blank.ts';
import { decoding, imageKindOf } from './decoding.ts';
import { isWrittenToItsEnd } from './file-end.ts';
import { checkLength } from './limits.ts';
import { imageOf, pixelsOf } from './pixels.ts';
import { Refusal } from './refusal.ts';

export { sizeOfImage } from './decoding.ts';

const THUMBNAIL_SIDE = 160;

const READ_AS: Partial<Record<ImageKind, SharpOptions>> = {
  jpg: { failOn: 'warning' },
  webp: { pages: -1 },
  gif: { pages: -1 },
};

/** An image that has been decoded to its end. */
export interface Scan extends Size {
  bytes: Buffer;
  extension: ImageKind;
  /** A small JPEG. */
  thumbnail: Buffer;
  /** Its place among the pages of a PDF or TIFF, from 1. */
  page?: number;
  /** It shows nothing, so another leaf may have the same bytes. */
  blank?: true;
  /** A page of typeset text in a PDF, such as a cover sheet, and no scan. */
  typeset?: true;
}

/** Decodes the whole image, since a file that is cut short still has a sound header. Throws a `Refusal`. */
export async function verifyImage(bytes: Buffer): Promise<Scan> {
  checkLength(bytes.length);
  const extension = imageKindOf(bytes);
  if (!(await isWrittenToItsEnd(bytes, extension))) throw new Refusal('damaged');
  // Making the thumbnail reads every row, so one pass does for both.
  return decoding(bytes, READ_AS[extension] ?? {}, async (image, { width, height }) => {
    image.autoOrient().flatten({ background: 'white' });
    const small = await pixelsOf(image.resize(THUMBNAIL_SIDE, THUMBNAIL_SIDE, { fit: 'inside' }));
    const thumbnail = await (await imageOf(small)).jpeg({ quality: 70 }).toBuffer();
    return {
      bytes,
      extension,
      width,
      height,
      thumbnail,
      ...((await isBlank(small, image)) && { blank: true }),
    };
  });
}
