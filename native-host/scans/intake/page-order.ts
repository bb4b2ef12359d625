import { usageError } from '../../../protocol/errors.ts';
import type { PageOrder } from '../../../protocol/waiting-methods.ts';
import { heldNumbers } from '../../research/images.ts';
import { parseId } from '../../research/ids.ts';
import { numbersInOrder } from '../../research/input.ts';
import type { Research } from '../../research/research.ts';
import { progressOf, waitById } from '../../research/waits.ts';
import { addFiles } from './add-files.ts';
import type { Filing } from './filing.ts';

/** Files what the human added on the page, into the book of the wait that they saw, even if that has ended since. */
export async function filePageOrder(research: Research, order: PageOrder): Promise<Filing> {
  const wait = waitById(research, parseId('T', order.task), order.wait);
  if (wait?.book === undefined || wait.book === null) {
    throw usageError(`${order.task} names no book, so images have no place.`, 'Answer it in words instead.');
  }
  return addFiles(research, {
    book: wait.book,
    files: order.files.map((file) => ({
      ...file,
      numbers: file.numbers.trim() === '' ? [] : numbersInOrder(file.numbers),
    })),
    replace: order.replace,
    source: { way: 'page', ...(order.url === undefined ? {} : { url: order.url }) },
    inOrderOf: progressOf(wait, heldNumbers(research, wait.book)).missing,
  });
}
