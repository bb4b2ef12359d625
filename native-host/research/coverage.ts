import { formatNumbers } from '../../policy/image-number.ts';
import { lastImageOf } from './book-count.ts';
import { getBook } from './books.ts';
import { checkFiles } from './file-check.ts';
import { formatId } from './ids.ts';
import { heldNumbers, unconfirmedNumbers } from './images.ts';
import type { Research } from './research.ts';
import { countedIn, listSearches, searchJson } from './searches.ts';
import type { SearchJson } from './searches.ts';

/** Each of a book's images is in one of the first three. All are ranges, such as `1-39, 43`. */
export interface Coverage {
  recordset: string;
  count: number | null;
  searched: string;
  savedOnly: string;
  /** Without a count, as far as any number is named. */
  unseen: string;
  /** Those of the searched and saved whose number is unconfirmed. */
  unconfirmed: string;
  /** Those that were searched as other pictures, and have not been since. */
  changed: string;
  /** Those whose file is gone, or was found changed. */
  faulty: string;
  /** What each search counts for: an image that was searched for one name may still hold another. */
  searches: { id: string; query: string; searched: string }[];
}

interface BookNumbers {
  all: Set<string>;
  searched: Set<string>;
  held: Set<string>;
  /** With those of which only a part is saved, and the faulty. */
  saved: Set<string>;
  faulty: Set<string>;
  searches: SearchJson[];
}

export function numbersOfBook(research: Research, id: number): BookNumbers {
  const book = getBook(research, id);
  const filed = checkFiles(research, { book: id }, 'presence');
  const wholes = filed.filter(({ region }) => region === null);
  const held = heldNumbers(research, id);
  const searches = listSearches(research)
    .filter((search) => search.book === id)
    .map((search) => searchJson(research, search));
  const searched = new Set(searches.flatMap(countedIn));
  const named = [...wholes.map(({ number }) => number), ...searches.flatMap(({ images }) => images)].filter(
    (number) => parseInt(number, 10) <= lastImageOf(book),
  );
  const last =
    book.count === null
      ? named.reduce((most, number) => Math.max(most, parseInt(number, 10)), 0)
      : lastImageOf(book);
  const all = new Set([...Array.from({ length: last }, (_, index) => String(index + 1)), ...named]);
  const saved = new Set(filed.map(({ number }) => number));
  const faulty = new Set(wholes.flatMap(({ number, fault }) => (fault ? number : [])));
  return { all, searched, held, saved, faulty, searches };
}

export function coverageOf(research: Research, id: number): Coverage {
  const { all, searched, held, faulty, searches } = numbersOfBook(research, id);
  const notSearched = (numbers: Iterable<string>): string =>
    formatNumbers([...new Set(numbers)].filter((number) => !searched.has(number)));
  return {
    recordset: formatId('B', id),
    count: getBook(research, id).count,
    searched: formatNumbers([...searched]),
    savedOnly: notSearched(held),
    unseen: notSearched([...all].filter((number) => !held.has(number))),
    unconfirmed: formatNumbers(unconfirmedNumbers(research, id)),
    changed: notSearched(searches.flatMap(({ changed }) => changed)),
    faulty: formatNumbers([...faulty]),
    searches: searches.map((search) => ({
      id: search.id,
      query: search.query,
      searched: formatNumbers(countedIn(search)),
    })),
  };
}
