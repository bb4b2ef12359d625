import { imageNumber } from '../../../policy/image-number.ts';
import { StromError } from '../../../protocol/errors.ts';
import { SELECTED_IMAGES } from '../../research/book-limits.ts';
import { typedList } from '../../research/input.ts';

/** No more than an archive of selected images gives to one task. */
export const MOST_IN_A_RANGE = SELECTED_IMAGES;

export interface Range {
  /** Each once, in the order in which they were typed. */
  numbers: string[];
  /** Also `45-45` is one: its address is that of a viewer to be turned, and not the image's own. */
  isRange: boolean;
  /** Where one was named, as in `B1:40-45`. */
  book: number | undefined;
}

/** `40`, `9a`, or a list as people type it. */
export function typedRange(text: string): Range {
  const { book, numbers } = typedList(text);
  const isRange = imageNumber(text.slice(text.indexOf(':') + 1)) === undefined;
  if (numbers.length <= MOST_IN_A_RANGE) return { numbers, book, isRange };
  throw new StromError(
    'too-many-images',
    `That names ${numbers.length} images, and one save takes ${MOST_IN_A_RANGE} at most.`,
    'Name fewer, and read them before you ask for more.',
  );
}
