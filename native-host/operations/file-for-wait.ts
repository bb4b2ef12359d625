import { usageError } from '../../protocol/errors.ts';
import { pageOrder } from '../../protocol/waiting-methods.ts';
import { parseId } from '../research/ids.ts';
import { heldNumbers } from '../research/images.ts';
import { numbersInOrder } from '../research/input.ts';
import { progressOf, waitById } from '../research/waits.ts';
import { addFiles } from '../scans/intake/add-files.ts';
import { filingJson } from './filing-json.ts';
import { operation } from './operation.ts';

/** Files what the human added on the page, into the book of the wait that they saw, even if that has ended since. */
export default operation({
  name: 'wait.file',
  input: pageOrder,
  async run(caller, order) {
    const research = caller.research();
    const wait = waitById(research, parseId('T', order.task), order.wait);
    if (wait?.book === undefined || wait.book === null) {
      throw usageError(
        `${order.task} names no book, so images have no place.`,
        'Answer it in words instead.',
      );
    }
    const filing = await addFiles(research, {
      book: wait.book,
      files: order.files.map((file) => ({
        ...file,
        numbers: file.numbers.trim() === '' ? [] : numbersInOrder(file.numbers),
      })),
      givenBy: 'human',
      replace: order.replace,
      source: { way: 'page', ...(order.url === undefined ? {} : { url: order.url }) },
      inOrderOf: progressOf(wait, heldNumbers(research, wait.book)).missing,
    });
    return filingJson(research, filing);
  },
});
