import { MAX_IMAGES } from '../../../policy/image-number.ts';
import { Refusal } from './refusal.ts';

const SUBFILE_TYPE = 254;
const REDUCED_OR_MASK = 0b101;
const SHORT = 3;

/**
 * Which of a TIFF's images are pages, and not smaller copies of one. The decoder tells neither
 * that nor that the chain of images breaks off, as it does in a file that is cut short.
 */
export function tiffPages(bytes: Buffer): { pages: number[]; last: number } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const little = bytes[0] === 0x49;
  const short = (at: number): number => view.getUint16(at, little);
  const long = (at: number): number => view.getUint32(at, little);
  const pages: number[] = [];
  const seen = new Set<number>();
  try {
    const big = short(2) === 43;
    const offset = big ? (at: number) => Number(view.getBigUint64(at, little)) : long;
    const [countLength, entryLength, valueAt] = big ? [8, 20, 12] : [2, 12, 8];
    for (let at = offset(big ? 8 : 4); at !== 0 && !seen.has(at);) {
      if (seen.size >= 10 * MAX_IMAGES) throw new Refusal('too-many-pages', { limit: MAX_IMAGES });
      // Tags are sorted, and no tag in use is lower than this one.
      const first = at + countLength;
      const type =
        short(first) === SUBFILE_TYPE ? (short(first + 2) === SHORT ? short : long)(first + valueAt) : 0;
      if ((type & REDUCED_OR_MASK) === 0) pages.push(seen.size);
      seen.add(at);
      at = offset(first + (big ? offset(at) : short(at)) * entryLength);
    }
  } catch (error) {
    throw error instanceof RangeError ? new Refusal('damaged') : error;
  }
  return { pages: pages.length > 0 ? pages : [0], last: Math.max(0, seen.size - 1) };
}
