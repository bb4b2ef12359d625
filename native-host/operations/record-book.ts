import * as z from 'zod';
import { usageError } from '../../protocol/errors.ts';
import { authorOf } from '../research/author.ts';
import { bookJson, getBook, storeBook, UNDESCRIBED } from '../research/books.ts';
import type { Book } from '../research/books.ts';
import { formatId, parseId } from '../research/ids.ts';
import { listImages } from '../research/images.ts';
import { optionalAddress, optionalText, typedInteger, typedText } from '../research/input.ts';
import { rewriteSidecars } from '../research/sidecar.ts';
import { numeral } from './fields.ts';
import { mend } from './mend.ts';
import type { Plan } from './mend.ts';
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

/** The count and the offset are what the agent finds out as it works, and so are open to it. */
const DESCRIPTION = ['title', 'archive', 'url', 'callNumber', 'place', 'years'] as const;

/** Records a book or, with an id, changes its record. */
export default operation({
  name: 'recordset.record',
  input,
  changes: 'rules',
  async run(caller, { id, title, ...given }) {
    const research = caller.research();
    const named = title === undefined ? undefined : typedText(title, 'title');
    if (id === undefined) {
      if (named === undefined)
        throw usageError('A new book needs a title.', 'Give one, or the id of a book.');
      const draft = { ...UNDESCRIBED, title: named, author: authorOf(caller) };
      return { ...bookJson(storeBook(research, bookWith(draft, given))), change: null };
    }
    const { plan, mended } = await mend(
      caller,
      (): Plan & { book: Book } => {
        const before = getBook(research, parseId('B', id));
        const book = bookWith({ ...before, title: named ?? before.title }, given);
        const overwrites = DESCRIPTION.some(
          (field) => before[field] !== null && before[field] !== book[field],
        );
        const value = [named ?? before.title, ...Object.values(given)].filter(Boolean).join('; ');
        const about = { action: 'edit' as const, subject: formatId('B', book.id), value };
        return {
          ...about,
          isHumans: before.author === 'human' && overwrites,
          scopes: [['books', 'id', [book.id]]],
          book,
        };
      },
      ({ book }, author) => {
        storeBook(research, author === 'human' ? { ...book, author } : book);
        return undefined;
      },
    );
    rewriteSidecars(research, listImages(research, plan.book.id));
    return { ...bookJson(getBook(research, plan.book.id)), change: mended.change };
  },
});
