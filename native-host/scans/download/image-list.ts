import { imageNumber } from '../../../policy/image-number.ts';
import type { BookFacts } from '../../research/book-facts.ts';
import type { Caller } from '../../research/caller.ts';
import type { Target } from './target.ts';

export type { BookFacts };

export interface ListedImage {
  labels: string[];
  /** A page without an image keeps its place in the book. */
  target: Target | undefined;
  /** Why it has none, to follow "it": "has no image". */
  lack?: string;
}

/** A book's images and its facts, as read from its address. */
export interface ImageList {
  /** What a message calls it, such as "The manifest". */
  name: string;
  facts: BookFacts;
  /** Only where every image is listed: the book's count limits what may be filed. */
  count: number | undefined;
  /** Nothing but the order of the list numbers its images, so they are filed as unconfirmed. */
  byOrder?: boolean;
  /** `offset` is the position in the list, counted from 1, less the image's number. */
  targetOf(number: string, offset: number): Target | undefined;
  /** Of a page that is listed and has no image to download: why. */
  lackOf?(number: string, offset: number): string | undefined;
  /** The manifest or METS file, which the book remembers so that it need not be looked for again. */
  address?: string;
  /** Drops the answers that the list was read from, so that the next run asks anew. */
  finish?: () => void;
}

/** Gives nothing, and asks the archive nothing, where the address is not of its kind. */
export type ListSource = (caller: Caller, url: string) => Promise<ImageList | undefined>;

const pictureAt = ({ url, region }: Target): string => `${url} ${region ?? ''}`;

/** One picture cannot be the scan of two pages. Archives list their notice of a missing scan in this way. */
function withoutRepeats(images: ListedImage[]): ListedImage[] {
  const uses = new Map<string, number>();
  for (const { target } of images)
    if (target) uses.set(pictureAt(target), (uses.get(pictureAt(target)) ?? 0) + 1);
  return images.map((image) => {
    const times = image.target ? (uses.get(pictureAt(image.target)) ?? 0) : 0;
    const lack = `has a picture that stands for ${times} pages, and so is taken for a placeholder`;
    return times > 1 ? { labels: image.labels, target: undefined, lack } : image;
  });
}

/** A plain number is a position in the book. One such as `9a` has none, and is found by its label. */
export function listOf(name: string, listed: ListedImage[], facts: BookFacts): ImageList {
  const images = withoutRepeats(listed);
  function find(number: string, offset: number): ListedImage | undefined {
    if (/^\d+$/.test(number)) return images[Number(number) + offset - 1];
    const named = images.filter(({ labels }) => labels.some((label) => imageNumber(label) === number));
    return named.length === 1 ? named[0] : undefined;
  }
  return {
    name,
    facts,
    count: images.length,
    targetOf: (number, offset) => find(number, offset)?.target,
    lackOf(number, offset) {
      const image = find(number, offset);
      return image && !image.target ? (image.lack ?? 'has no image') : undefined;
    },
  };
}
