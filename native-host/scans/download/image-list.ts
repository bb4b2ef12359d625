import { imageNumber } from '../../../policy/image-number.ts';
import type { Caller } from '../../research/caller.ts';
import type { Target } from './target.ts';

/** What an archive says of a book, as plain text. */
export type BookFacts = Partial<
  Record<'title' | 'callNumber' | 'place' | 'years' | 'rights' | 'statement', string | undefined>
>;

export interface ListedImage {
  labels: string[];
  /** A page without an image keeps its place in the book. */
  target: Target | undefined;
}

/** A book's images and its facts, as read from its address. */
export interface ImageList {
  /** What a message calls it, such as "The manifest". */
  name: string;
  facts: BookFacts;
  /** Only where every image is listed: the book's count limits what may be filed. */
  count: number | undefined;
  /** `offset` is the position in the list, counted from 1, less the image's number. */
  targetOf(number: string, offset: number): Target | undefined;
  /** The manifest or METS file, which the book remembers so that it need not be looked for again. */
  address?: string;
  /** The run has come to its end, so the answers that the list was read from need be kept no longer. */
  finish?(): void;
}

/** Gives nothing, and asks the archive nothing, where the address is not of its kind. */
export type ListSource = (caller: Caller, url: string) => Promise<ImageList | undefined>;

/** A plain number is a position in the book. One such as `9a` has none, and is found by its label. */
export function listOf(name: string, images: ListedImage[], facts: BookFacts): ImageList {
  function targetOf(number: string, offset: number): Target | undefined {
    if (/^\d+$/.test(number)) return images[Number(number) + offset - 1]?.target;
    const named = images.filter(({ labels }) => labels.some((label) => imageNumber(label) === number));
    return named.length === 1 ? named[0]?.target : undefined;
  }
  return { name, facts, count: images.length, targetOf };
}
