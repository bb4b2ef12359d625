import type { ImageKind } from '../../platform/image-formats.ts';

const END_OF_IMAGE = 0xd9;
/** No lossy WebP ends in this many zero bytes. */
const BLANK_END = Buffer.alloc(1024);

/** Steps over each segment, since an embedded preview has an end mark of its own. */
function jpegEnds(bytes: Buffer): boolean {
  for (let at = bytes.indexOf(0xff, 2); at !== -1; at = bytes.indexOf(0xff, at)) {
    const marker = bytes[at + 1] ?? 0;
    if (marker === END_OF_IMAGE) return true;
    const hasLength = marker >= 0xc0 && marker !== 0xff && (marker < 0xd0 || marker > 0xd8);
    at += hasLength && at + 4 <= bytes.length ? 2 + bytes.readUInt16BE(at + 2) : 1;
  }
  return false;
}

/**
 * A copier may reserve a file's whole length and then stall. To these decoders the zeros that
 * remain are pixels like any other, so decoding alone would take half a scan for a whole one.
 */
export function isWrittenToItsEnd(bytes: Buffer, kind: ImageKind): boolean {
  if (kind === 'jpg') return jpegEnds(bytes);
  if (kind === 'gif') return bytes.findLast((byte) => byte !== 0) === 0x3b || bytes.at(-1) !== 0;
  if (kind !== 'webp' || !bytes.subarray(0, 64).includes('VP8 ')) return true;
  return !bytes
    .subarray(0, 8 + bytes.readUInt32LE(4))
    .subarray(-BLANK_END.length)
    .equals(BLANK_END);
}
