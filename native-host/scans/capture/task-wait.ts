import { compareNumbers } from '../../../policy/image-number.ts';
import { exitCodeOf } from '../../../protocol/errors.ts';
import { heldNumbers } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import { startWait, waitAlsoFor, waitOf } from '../../research/waits.ts';

/** Time or a new session cures these, as it does all that exit with 7. */
const PASSING = ['tab-hidden', 'window-minimised', 'not-painted', 'session-limit', 'pace'];
/** After these, nobody is to fetch the image. */
const UNWANTED = ['interrupted', 'out-of-time', 'no-such-image'];

/** Whether a save that failed so leaves its images to the human. */
export function isLasting(code: string): boolean {
  return exitCodeOf(code) !== 7 && !PASSING.includes(code) && !UNWANTED.includes(code);
}

/** Makes the task wait for those of the images that are not in, unless it waits for something else. */
export function waitForImages(research: Research, task: number, book: number, numbers: string[]): void {
  try {
    research.db.transaction(() => {
      const held = heldNumbers(research, book);
      if (numbers.every((number) => held.has(number))) return;
      if (waitOf(research, task)) for (const number of numbers) waitAlsoFor(research, task, book, number);
      else
        startWait(research, task, {
          kind: 'images',
          book,
          numbers: numbers.toSorted(compareNumbers),
          url: null,
          about: null,
        });
    });
  } catch {
    // The task may have been finished meanwhile. That must neither cost the scan nor hide why a save failed.
  }
}
