import * as z from 'zod';
import { usageError } from '../../protocol/errors.ts';
import { bookJson, getBook, storeBook, UNDESCRIBED } from '../research/books.ts';
import type { Book } from '../research/books.ts';
import { parseId } from '../research/ids.ts';
import { listImages } from '../research/images.ts';
import { optionalAddress, optionalText, typedInteger, typedText } from '../research/input.ts';
import { rewriteSidecars } from '../research/sidecar.ts';
import { numeral } from './fields.ts';
import { operation } from './operation.ts';

const MOST_IMAGES = 999_999;

const input = z.strictObject({
  id: z.string().optional().describe('The book to change, such as B1'),
  title: z.string().optional(),
  repo: z.string().optional().describe('Its archive, such as R1'),
  url: z.string().optional().describe('Where the book is online'),
  callNumber: numeral.optional().describe("The archive's signature for it"),
  place: z.string().optional(),
  years: numeral.optional().describe('Such as 1784-1812'),
  count: numeral.optional().describe('How many images it has'),
  offset: numeral.optional().describe("The viewer's position (from 1) less the image's number"),
});

/** The book with the fields that were given. An empty value clears its field. */
function bookWith<Draft extends Omit<Book, 'id'>>(book: Draft, given: z.output<typeof input>): Draft {
  const field = <Value>(
    typed: string | undefined,
    before: Value | null,
    read: (text: string) => Value | null,
  ): Value | null => (typed === undefined ? before : typed.trim() === '' ? null : read(typed));
  return {
    ...book,
    archive: field(given.repo, book.archive, (text) => parseId('R', text)),
    url: field(given.url, book.url, optionalAddress),
    callNumber: field(given.callNumber, book.callNumber, (text) => optionalText(text, 'call number')),
    place: field(given.place, book.place, (text) => optionalText(text, 'place')),
    years: field(given.years, book.years, (text) => optionalText(text, 'span of years')),
    count: field(given.count, book.count, (text) => typedInteger(text, '--count', 1, MOST_IMAGES)),
    offset:
      field(given.offset, book.offset, (text) => typedInteger(text, '--offset', -MOST_IMAGES, MOST_IMAGES)) ??
      0,
  };
}

/** Records a book or, with an id, changes its record. */
export default operation({
  name: 'recordset.record',
  input,
  changes: 'rules',
  run(caller, { id, title, ...given }) {
    const research = caller.research();
    const book = research.db.transaction(() => {
      const before = id === undefined ? undefined : getBook(research, parseId('B', id));
      const named = title === undefined ? before?.title : typedText(title, 'title');
      if (named === undefined)
        throw usageError('A new book needs a title.', 'Give one, or the id of a book.');
      return storeBook(research, bookWith({ ...(before ?? UNDESCRIBED), title: named }, given));
    });
    rewriteSidecars(research, listImages(research, book.id));
    return bookJson(book);
  },
});
