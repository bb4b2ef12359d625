import { step, tell, WAIT_FOR_IMAGES } from '../../../policy/advice.ts';
import { excerpt } from '../../../policy/words.ts';
import { StromError } from '../../../protocol/errors.ts';

const NAMED_BOOKS = 5;

const SAVE = step('media.save', {}, { task: '<task>', image: '<number>', at: '<address>' });
export const BY_BROWSER = tell`the browser: ${SAVE}; or let the human save the images: ${WAIT_FOR_IMAGES}`;

/** What was read is no list of a book's images, and names none. */
export function noList(message: string): StromError {
  const download = step('media.fetch', {}, { task: '<task>', images: '<book>:<numbers>', from: '<source>' });
  return new StromError(
    'bad-source',
    message,
    tell`If the archive shows a manifest, a METS file or image addresses that differ by a number, {n}: ${download}. If its page lists the images, write a recipe: ${step('downloader.list')}. Otherwise use ${BY_BROWSER}`,
  );
}

/** Which of them is meant is never guessed. */
export function severalBooks(message: string, addresses: readonly string[]): StromError {
  const named = addresses.slice(0, NAMED_BOOKS).map((address) => excerpt(address, 300));
  const more = addresses.length > NAMED_BOOKS ? ` and ${addresses.length - NAMED_BOOKS} more` : '';
  return new StromError(
    'bad-source',
    named.length > 0 ? `${message} It names ${named.join(', ')}${more}.` : message,
    tell`Name the list of the one book: ${step('recordset.record', {}, { id: '<book>', imageList: '<address>' })}`,
  );
}
