import { Misfit } from './misfit.ts';
import { quoted } from './selection.ts';

export interface ImageEntry {
  /** Of the image, or of its page. */
  url: string | undefined;
  /** As the archive states it, counted from 1. */
  position: number | undefined;
  label: string | undefined;
}

/** A page may show its strip twice, and a list's pages may overlap. The stated position tells that from a slip. */
function withoutRepeats(entries: ImageEntry[]): ImageEntry[] {
  const seen = new Set<string>();
  return entries.filter(({ url, position }) => {
    const key = `${position} ${url}`;
    return position === undefined || (!seen.has(key) && seen.add(key));
  });
}

function positionFlaw(position: number, before: number | undefined): string {
  if (before !== undefined)
    return `image ${position} follows image ${before}; "images.each" may miss some or find too many, or "images.position" reads a folio or a file's number`;
  return position === 0
    ? 'the first entry says 0; if the archive counts from 0, add "first": 0'
    : `the list begins at image ${position}; "images.each" may miss some, or this is not the list's first page`;
}

/**
 * The entries that have been read so far, in the book's order. Stated positions must count 1, 2, 3, up or down
 * the list: one that is out of step shows that they are something else, and then no number can be trusted.
 */
export function inStep(listed: ImageEntry[], count: number | undefined): ImageEntry[] {
  const entries = withoutRepeats(listed);
  const [first, second] = entries.map(({ position }) => position);
  const runsBackwards = first !== undefined && second === first - 1;
  const places = new Map<string, number>();
  for (const [index, { url, position }] of entries.entries()) {
    if (position !== undefined && position !== (runsBackwards ? first - index : index + 1))
      throw new Misfit(positionFlaw(position, entries[index - 1]?.position));
    if (url === undefined) continue;
    const earlier = places.get(url);
    if (earlier !== undefined)
      throw new Misfit(
        `entries ${earlier} and ${index + 1} have the same address, ${quoted([url])}; it may be a placeholder, or "images.each" finds each image twice`,
      );
    places.set(url, index + 1);
  }
  if (count !== undefined && entries.length > count) requireCount(entries.length, count);
  return runsBackwards ? entries.reverse() : entries;
}

/** The entries of a whole list as the book's images. */
export function imagesInOrder(listed: ImageEntry[], count: number | undefined): ImageEntry[] {
  const entries = inStep(listed, count);
  if (count !== undefined) requireCount(entries.length, count);
  const start = entries[0]?.position ?? 1;
  if (start !== 1) throw new Misfit(positionFlaw(start, undefined));
  // An address that is really the neighbour's leaves one end of the list without any.
  if (entries.at(0)?.url === undefined || entries.at(-1)?.url === undefined)
    throw new Misfit(
      '"images.address" finds nothing for the first or the last image, so the others may have their neighbours\' addresses',
    );
  return entries;
}

export function requireCount(listed: number, stated: number): void {
  if (listed === stated) return;
  const cause =
    listed < stated
      ? '"images.each" may miss some, or the list goes on and "images.next" does not find its next page'
      : '"images.each" may find something besides the images';
  throw new Misfit(`the archive states ${stated} images, and the list has ${listed}; ${cause}`);
}
