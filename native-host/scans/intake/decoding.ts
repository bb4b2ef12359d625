import type { Sharp, SharpOptions } from 'sharp';
import type { Size } from '../../../policy/detail.ts';
import { messageOf } from '../../../protocol/errors.ts';
import { FORMAT_NAMES } from '../../platform/image-formats.ts';
import type { ImageKind } from '../../platform/image-formats.ts';
import { kindOf } from './file-kind.ts';
import { openerOf } from './open-image.ts';
import { Refusal } from './refusal.ts';

/** The JPEG decoder only warns of these, and paints the rest grey. Its other warnings are about trifles. */
const LOST_PIXELS = /premature end|bad (?:huffman|arithmetic) code|instead of RST/i;
/** How the decoders say that a sound file uses what they lack. */
const BEYOND_DECODER =
  /not (?:configured|implemented|supported)|unsupported (?!marker)|can ?not handle|arithmetic coding|not a whole number of bytes|required field/i;

export function imageKindOf(bytes: Buffer): ImageKind {
  const kind = kindOf(bytes);
  if (kind === 'pdf') throw new Refusal('unsupported-format', { format: 'PDF' });
  return kind;
}

/** The one way to open a scan of any kind. It keeps to a bearable size, and turns complaints into a refusal. */
export async function decoding<T>(
  bytes: Buffer,
  options: SharpOptions,
  work: (image: Sharp, size: Size) => Promise<T>,
): Promise<T> {
  const kind = imageKindOf(bytes);
  const open = await openerOf(kind);
  try {
    const { image, size } = await open(bytes, { failOn: 'error', ...options });
    return await work(image, size);
  } catch (error) {
    if (error instanceof Refusal) throw error;
    const message = messageOf(error);
    if (LOST_PIXELS.test(message)) throw new Refusal('damaged');
    if (options.failOn === 'warning') return decoding(bytes, { ...options, failOn: 'error' }, work);
    if (BEYOND_DECODER.test(message)) throw new Refusal('unsupported-format', { format: FORMAT_NAMES[kind] });
    throw new Refusal('damaged');
  }
}

export function sizeOfImage(bytes: Buffer): Promise<Size> {
  return decoding(bytes, {}, (_, size) => Promise.resolve(size));
}

/** A JPEG of all of an image, whose longer side has at most this many pixels. */
export function smallJpeg(bytes: Buffer, side: number): Promise<Buffer> {
  return decoding(bytes, {}, (image) =>
    image
      .autoOrient()
      .resize(side, side, { fit: 'inside', withoutEnlargement: true })
      .flatten({ background: 'white' })
      .jpeg({ quality: 70 })
      .toBuffer(),
  );
}

/** A JPEG of all of an image, as it is shown. */
export function uprightJpeg(bytes: Buffer): Promise<Buffer> {
  return decoding(bytes, {}, (image) =>
    image.autoOrient().flatten({ background: 'white' }).jpeg({ quality: 92 }).toBuffer(),
  );
}
