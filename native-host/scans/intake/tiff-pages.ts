import { hasShapeOf } from '../../../policy/detail.ts';
import type { Size } from '../../../policy/detail.ts';
import { correlation, difference, tonesOf } from './likeness.ts';
import { Refusal } from './refusal.ts';
import { directoriesOf } from './tiff-directories.ts';
import type { Directory } from './tiff-directories.ts';
import { checkTiffEnd } from './tiff-end.ts';
import { decoding } from './decoding.ts';

const REDUCED_OR_MASK = 0b101;
/** A pyramid's next level has at most this share of the width. */
const LEVEL_SHARE = 0.55;
const COMPARED_SIDE = 256;
const SAME_PICTURE = { correlation: 0.85, difference: 16 };

function sizeOf(directory: Directory | undefined): Size {
  return { width: directory?.values('width')[0] ?? 0, height: directory?.values('height')[0] ?? 0 };
}

const isMarkedAsNoPage = (directory: Directory): boolean =>
  ((directory.values('subfileType')[0] ?? 0) & REDUCED_OR_MASK) !== 0;

/** A camera's raw file is a TIFF too, whose first image is only a preview. */
function isRaw(bytes: Buffer, chain: readonly Directory[]): boolean {
  const hasPictureElsewhere = (directory: Directory): boolean =>
    isMarkedAsNoPage(directory) && directory.values('subDirectories').length > 0;
  return (
    bytes.toString('latin1', 8, 11) === 'CR\x02' ||
    chain.some((directory) => directory.values('dngVersion').length > 0) ||
    (chain.every(isMarkedAsNoPage) && chain.some(hasPictureElsewhere))
  );
}

/** Many writers mark a pyramid's levels as pages. Size alone does not tell them from a page on a smaller sheet. */
async function repeatsSmaller(bytes: Buffer, chain: readonly Directory[], index: number): Promise<boolean> {
  const [size, before] = [sizeOf(chain[index]), sizeOf(chain[index - 1])];
  if (size.width > Math.ceil(before.width * LEVEL_SHARE) || !hasShapeOf(size, before)) return false;
  const side = (length: number): number => Math.min(COMPARED_SIDE, Math.ceil(length / 4));
  const grid = { width: side(size.width), height: side(size.height) };
  const tonesAt = (page: number): Promise<Buffer> =>
    decoding(bytes, { page }, (image) => tonesOf(image, grid));
  const [larger, smaller] = [await tonesAt(index - 1), await tonesAt(index)];
  return (
    correlation(larger, smaller) >= SAME_PICTURE.correlation &&
    difference(larger, smaller).mean <= SAME_PICTURE.difference
  );
}

/** Which of a TIFF's images, from 0, are pages and not smaller copies of one. Refuses a file that is not whole. */
export async function tiffPages(bytes: Buffer): Promise<number[]> {
  const chain = directoriesOf(bytes);
  if (isRaw(bytes, chain)) throw new Refusal('unsupported-format', { format: 'camera RAW' });
  checkTiffEnd(bytes, chain);
  const pages: number[] = [];
  for (const [index, directory] of chain.entries())
    if (!isMarkedAsNoPage(directory) && !(await repeatsSmaller(bytes, chain, index))) pages.push(index);
  return pages.length > 0 ? pages : [0];
}
