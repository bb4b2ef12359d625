import { compareNumbers } from '../../../policy/image-number.ts';
import { matcherFor } from '../../../policy/typed-text.ts';
import { excerpt } from '../../../policy/words.ts';
import { BOOK_FIELDS } from '../../../protocol/research-methods.ts';
import type { BookLine, Cell } from '../../../protocol/research-methods.ts';
import { getBook, listBooks } from '../../research/books.ts';
import type { Book } from '../../research/books.ts';
import { numbersOfBook } from '../../research/coverage.ts';
import { checkFiles } from '../../research/file-check.ts';
import { pictureOfFind } from '../../research/find-view.ts';
import { listFinds } from '../../research/finds.ts';
import { cutoutFrom, holdingOf } from '../../research/holding.ts';
import { formatId } from '../../research/ids.ts';
import { savedCounts, unconfirmedNumbers } from '../../research/images.ts';
import { standingMarks } from '../../research/marks.ts';
import type { Research } from '../../research/research.ts';
import { findLine, sharesOf } from './find-views.ts';
import type { Answer } from './find-views.ts';
import { firstOf } from './first-of.ts';

const MOST_BOOKS = 500;
/** In a longer book, unseen images that follow one another share a cell. */
const MOST_CELLS = 1500;

function bookLine({ id, title, callNumber, place, years, count }: Book, saved: number): BookLine {
  const facts = excerpt([callNumber, place, years].filter(Boolean).join(' · '), 200);
  return { id: formatId('B', id), title: excerpt(title, 200), facts, count, saved };
}

export function booksIn(research: Research, words: string): Answer<'research.books'> {
  const saved = savedCounts(research);
  const matches = matcherFor(words);
  const books = listBooks(research).map((book) => bookLine(book, saved.get(book.id) ?? 0));
  return firstOf(
    books.filter(({ id, title, facts }) => matches(`${id} ${title} ${facts}`)),
    MOST_BOOKS,
    (book) => book,
  );
}

function withRunsJoined(cells: readonly Cell[]): Cell[] {
  const joined: Cell[] = [];
  const isBare = (cell: Cell | undefined): cell is Cell =>
    cell !== undefined && !cell.saved && !cell.years && cell.state === 'unseen';
  for (const cell of cells) {
    const last = joined.at(-1);
    if (isBare(last) && isBare(cell)) last.number = `${last.number.split('–')[0] ?? ''}–${cell.number}`;
    else joined.push({ ...cell });
  }
  return joined;
}

export function bookWithStrip(research: Research, id: number): Answer<'research.book'> {
  const book = getBook(research, id);
  const { all, searched, held, saved, faulty } = numbersOfBook(research, id);
  const unconfirmed = new Set(unconfirmedNumbers(research, id));
  const years = new Map(
    standingMarks(research, id).flatMap(({ number, year }) =>
      year === null ? [] : [[number, String(year)] as const],
    ),
  );
  const finds = new Map<string, number>();
  for (const { book: of, number, rejected, changed } of listFinds(research))
    if (of === id && !rejected && !changed) finds.set(number, (finds.get(number) ?? 0) + 1);

  function stateOf(number: string): Cell['state'] {
    if (faulty.has(number)) return 'faulty';
    if (unconfirmed.has(number)) return 'unconfirmedNumber';
    return searched.has(number) ? 'searched' : held.has(number) ? 'savedOnly' : 'unseen';
  }
  const cells = [...new Set([...all, ...saved, ...years.keys()])]
    .sort(compareNumbers)
    .map((number): Cell => ({
      number,
      state: stateOf(number),
      ...(saved.has(number) && { saved: true }),
      years: years.get(number),
      finds: finds.get(number),
    }));
  return {
    ...bookLine(book, held.size),
    url: book.url,
    draft: Object.fromEntries(BOOK_FIELDS.map((name) => [name, String(book[name] ?? '')])),
    cells: cells.length > MOST_CELLS ? withRunsJoined(cells) : cells,
  };
}

export function imageWithFinds(research: Research, book: number, number: string): Answer<'research.image'> {
  checkFiles(research, { book, numbers: [number] }, 'presence');
  const { whole, parts } = holdingOf(research, book, number);
  const image = whole ?? parts[0];
  const finds = listFinds(research).flatMap((find) => {
    if (find.book !== book || find.number !== number || find.rejected || !image) return [];
    const { region, original, changed } = pictureOfFind(research, find);
    const area = region ? cutoutFrom(image, region, original)?.area : undefined;
    return changed ? [] : { ...findLine(find), lines: sharesOf(image, area) };
  });
  const scan = image && !image.fault ? { record: image.id, sha256: image.sha256 } : null;
  return { scan, isWhole: image === whole, finds };
}
