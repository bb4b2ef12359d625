import type { Command } from '@commander-js/extra-typings';
import type { Book } from '../../research/books.ts';
import { parseId } from '../../research/ids.ts';
import { optionalAddress, optionalText, typedInteger } from '../../research/input.ts';

const MOST_IMAGES = 999_999;

export type BookOptions = Partial<
  Record<'repo' | 'url' | 'callNumber' | 'place' | 'years' | 'count' | 'offset', string>
>;

export function withBookOptions(command: Command): Command<[], BookOptions> {
  return command
    .option('--repo <id>', 'its archive, such as R1')
    .option('--url <url>', 'where the book is online')
    .option('--call-number <text>', "the archive's signature for it")
    .option('--place <text>', 'the parish or place')
    .option('--years <text>', 'such as 1784-1812')
    .option('--count <n>', 'how many images it has')
    .option('--offset <n>', "the viewer's position (from 1) less the image's number, where they differ");
}

/** The book with what the options change. An empty value clears its field. */
export function bookWith<Draft extends Omit<Book, 'id'>>(book: Draft, options: BookOptions): Draft {
  const field = <Value>(
    typed: string | undefined,
    kept: Value | null,
    read: (text: string) => Value | null,
  ): Value | null => (typed === undefined ? kept : typed.trim() === '' ? null : read(typed));
  return {
    ...book,
    archive: field(options.repo, book.archive, (text) => parseId('R', text)),
    url: field(options.url, book.url, optionalAddress),
    callNumber: field(options.callNumber, book.callNumber, (text) => optionalText(text, 'call number')),
    place: field(options.place, book.place, (text) => optionalText(text, 'place')),
    years: field(options.years, book.years, (text) => optionalText(text, 'span of years')),
    count: field(options.count, book.count, (text) => typedInteger(text, '--count', 1, MOST_IMAGES)),
    offset:
      field(options.offset, book.offset, (text) =>
        typedInteger(text, '--offset', -MOST_IMAGES, MOST_IMAGES),
      ) ?? 0,
  };
}
