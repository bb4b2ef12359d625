import { excerpt } from '../../policy/words.ts';
import { StromError } from '../../protocol/errors.ts';
import { checkNewCount } from './book-count.ts';
import type { Book } from './books.ts';
import type { Research } from './research.ts';

/** Each fact, with the most characters that are kept of it. */
const LONGEST = { title: 300, callNumber: 200, place: 200, years: 100, rights: 500, statement: 2000 };
type Fact = keyof typeof LONGEST;

/** What an archive says of a book, as plain text. */
export type BookFacts = Partial<Record<Fact, string | undefined>>;

/** What was read from a book's address. */
export interface BookReading {
  facts: BookFacts;
  /** Only from a list of all its images. */
  count?: number | undefined;
  /** Of its manifest or METS file. */
  address?: string | undefined;
}

/** One line, with nothing that moves a cursor or turns the text. */
export function factIn(facts: BookFacts, name: Fact): string | null {
  const line = (facts[name] ?? '')
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[\u200b\u202a-\u202e\u2066-\u2069]/g, '')
    .trim();
  return line === '' ? null : excerpt(line.normalize('NFC'), LONGEST[name]).replace(/\p{Cs}/gu, '');
}

/**
 * A count limits what may be filed, so a doubtful one is not taken: some sites have a list for each single
 * image, and a list that ends before an image that is filed or waited for is not of the whole book.
 */
function isSoundCount(
  research: Research,
  book: Pick<Book, 'offset'> & { id?: number },
  count: number,
): boolean {
  try {
    if (book.id !== undefined) checkNewCount(research, { id: book.id, offset: book.offset, count });
    return count > 1;
  } catch (error) {
    if (error instanceof StromError && error.code === 'not-in-book') return false;
    throw error;
  }
}

/** The book with its empty fields filled. `differs` has what the archive says, where the record says otherwise. */
export function withFacts<Draft extends Omit<Book, 'id'> & { id?: number }>(
  research: Research,
  book: Draft,
  { facts, count, address }: BookReading,
): { book: Draft; filled: string[]; differs: Record<string, string | number> } {
  const names = Object.keys(LONGEST) as Fact[];
  const said = [
    ...names.map((name) => [name, factIn(facts, name)] as const),
    ['count', count ?? null] as const,
  ];
  const taken: Record<string, string | number> = {};
  const differs: Record<string, string | number> = {};
  for (const [name, value] of said) {
    if (value === null || value === book[name]) continue;
    const isEmpty = (book[name] ?? '') === '';
    (isEmpty && (typeof value === 'string' || isSoundCount(research, book, value)) ? taken : differs)[name] =
      value;
  }
  return {
    book: { ...book, ...taken, imageList: address ?? book.imageList },
    filled: Object.keys(taken),
    differs,
  };
}
