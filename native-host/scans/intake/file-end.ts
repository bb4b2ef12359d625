import type { ImageKind } from '../../platform/image-formats.ts';
import { hasEndMark, tidyJpeg } from './jpeg-stream.ts';
import { decoding } from './decoding.ts';

/** No lossy WebP ends in this many zero bytes. */
const BLANK_END = Buffer.alloc(1024);
/** Nor does the coded picture of a HEIC or an AVIF end in this many. */
const BLANK_BOX_END = Buffer.alloc(64);

/** The decoder keeps quiet about what is missing within this many rows of a JPEG's end. */
const LAST_ROWS = 256;

/** A JPEG without its end mark has all its rows if it makes no difference to them what follows. */
async function jpegEnds(bytes: Buffer): Promise<boolean> {
  if (bytes.toString('hex', bytes.length - 2) === 'ffd9' || hasEndMark(bytes)) return true;
  const tidy = tidyJpeg(bytes);
  const lastRows = (filler: number): Promise<Buffer> =>
    decoding(
      Buffer.concat([tidy.subarray(0, -2), Buffer.alloc(64, filler), tidy.subarray(-2)]),
      {},
      async (image) => {
        const { width, height } = await image.metadata();
        const top = Math.max(0, height - LAST_ROWS);
        return image
          .extract({ left: 0, top, width, height: height - top })
          .raw()
          .toBuffer();
      },
    );
  return (await lastRows(0x00)).equals(await lastRows(0xaa));
}

/** Whether every box is all there, and none with picture data ends in zeros. */
function boxesEnd(bytes: Buffer): boolean {
  let hasData = false;
  for (let at = 0; at + 16 <= bytes.length;) {
    const stated = bytes.readUInt32BE(at);
    const length = stated === 1 ? Number(bytes.readBigUInt64BE(at + 8)) : stated || bytes.length - at;
    // Phones add notes of their own after the last box.
    if (length < 8 || at + length > bytes.length) return hasData;
    if (bytes.toString('latin1', at + 4, at + 8) === 'mdat') {
      if (
        bytes
          .subarray(at, at + length)
          .subarray(-BLANK_BOX_END.length)
          .equals(BLANK_BOX_END)
      )
        return false;
      hasData = true;
    }
    at += length;
  }
  return true;
}

/**
 * A copier may reserve a file's whole length and then stall. To these decoders the zeros that
 * remain are pixels like any other, so decoding alone would take half a scan for a whole one.
 */
export async function isWrittenToItsEnd(bytes: Buffer, kind: ImageKind): Promise<boolean> {
  if (kind === 'jpg') return jpegEnds(bytes);
  if (kind === 'heic' || kind === 'avif') return boxesEnd(bytes);
  if (kind === 'gif') return bytes.findLast((byte) => byte !== 0) === 0x3b || bytes.at(-1) !== 0;
  if (kind !== 'webp' || !bytes.subarray(0, 64).includes('VP8 ')) return true;
  return !bytes
    .subarray(0, 8 + bytes.readUInt32LE(4))
    .subarray(-BLANK_END.length)
    .equals(BLANK_END);
}
