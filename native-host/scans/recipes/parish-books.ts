import type { Address } from '../../../policy/address.ts';
import { step, tell } from '../../../policy/advice.ts';
import { excerpt } from '../../../policy/words.ts';
import { StromError } from '../../../protocol/errors.ts';
import { judgeStored } from '../../admission/judge.ts';
import type { Caller } from '../../research/caller.ts';
import { noDownloaderAt } from '../download/no-downloader.ts';
import { addressIn, readPage } from './archive-page.ts';
import type { ArchivePage, Reading } from './archive-page.ts';
import { booksInCollection, isCollection, isManifest } from './iiif-collection.ts';
import { readList } from './list-pages.ts';
import { listedBook } from './listed-book.ts';
import type { BookListing, ListedBook } from './listed-book.ts';
import { Misfit, onPage } from './misfit.ts';
import { factsIn } from './page-facts.ts';
import type { BooksPart, Recipe } from './recipe.ts';
import { byRecipe } from './recipe-failure.ts';
import { nothingAt, numberIn } from './selection.ts';
import type { Piece } from './selection.ts';
import { recipeFor } from './stored-recipes.ts';

/** A list of books holds no scan. Where downloading takes a permission, it is read as any page of the site is. */
function readingOf(caller: Caller, encoding: string | undefined, fresh: boolean | undefined): Reading {
  const wayTo = ({ href }: Address): 'download' | 'fetch' => {
    const { code } = judgeStored(caller.requester(), { url: href, way: 'download', uncounted: true });
    return code === 'needs-permission' ? 'fetch' : 'download';
  };
  return { caller, wayTo, encoding, fresh };
}

/** A book that is not online may have a dash or a word in place of its count. */
function countIn(piece: Piece, { facts }: BooksPart): number | null {
  try {
    return (facts.count && numberIn(piece, facts.count, 'books.facts.count')) ?? null;
  } catch (error) {
    if (error instanceof Misfit) return null;
    throw error;
  }
}

async function booksByPart(reading: Reading, part: BooksPart, address: Address): Promise<BookListing> {
  const start = await readPage(reading, address);
  const lacking = new Map<string, string>();
  function entryOf(page: ArchivePage, piece: Piece, index: number): ListedBook | undefined {
    const url = addressIn(page, piece, part.address, 'books.address')?.href ?? null;
    const { facts, lacks } = factsIn(piece, part.facts, 'books.facts');
    if (url === null && !lacking.has('url'))
      lacking.set('url', nothingAt(piece, part.address, 'books.address', `entry ${index + 1}`).message);
    if (part.facts.count) lacking.set('count', '"books.facts.count" finds no number in any entry');
    for (const [fact, cause] of lacks) lacking.set(fact, cause);
    const book = listedBook(facts, { kind: 'book', url, count: countIn(piece, part) });
    // A table's heading has neither.
    return book.title === '' ? undefined : book;
  }

  const { entries, count } = await readList(reading, start, { name: 'books', part, entryOf });
  const books = [
    ...new Map(
      entries.filter((book) => book !== undefined).map((book) => [JSON.stringify(book), book]),
    ).values(),
  ];
  const isInNone = (key: string): boolean =>
    books.every((book) => book[key as keyof ListedBook] === (key === 'title' ? book.url : null));
  const warnings = [...lacking].filter(([key]) => isInNone(key));
  const [, fatal] = warnings.find(([key]) => key === 'url' || key === 'title') ?? [];
  if (fatal !== undefined)
    onPage(start, () => {
      throw new Misfit(fatal);
    });
  const miscount =
    count === undefined || count === books.length
      ? []
      : `The archive states ${count} books, and ${books.length} were found.`;
  return { books, warnings: warnings.map(([, cause]) => `${cause}.`).concat(miscount) };
}

export function booksByRecipe(
  caller: Caller,
  recipe: Recipe,
  part: BooksPart,
  address: Address,
  fresh: boolean | undefined,
): Promise<BookListing> {
  return byRecipe(recipe.id, address.href, () =>
    booksByPart(readingOf(caller, recipe.encoding, fresh), part, address),
  );
}

function noList(page: ArchivePage | undefined, { href }: Address, cause = ''): StromError {
  const url = excerpt(href, 200);
  if (page && isManifest(page))
    return new StromError(
      'bad-source',
      `${url} is the manifest of one book, and no list of books.`,
      tell`Record it: ${step('recordset.record', { url: href }, { title: '"<title>"' })}`,
    );
  return new StromError(
    'no-recipe',
    `${url} is no IIIF collection${cause}, and no downloader is made for its list of books.`,
    tell`Read the page: ${step('web.fetch', { url: href })}; or write a recipe for it: ${step('help', { command: ['downloader', 'add'] })}`,
  );
}

/** The books that a page lists: by the research's recipe for its address, or as a IIIF collection. */
export async function booksAt(
  caller: Caller,
  address: Address,
  fresh: boolean | undefined,
): Promise<BookListing & { downloader: string | null }> {
  const closed = noDownloaderAt(address.href);
  if (closed)
    throw new StromError(
      closed.code,
      closed.message,
      tell`Read the page: ${step('web.fetch', { url: address.href })}`,
    );
  const recipe = recipeFor(caller.research(), 'books', address);
  if (recipe?.books)
    return { downloader: recipe.id, ...(await booksByRecipe(caller, recipe, recipe.books, address, fresh)) };
  // JSON is UTF-8, and of any other page it is enough to see that it is none.
  const reading = readingOf(caller, 'utf-8', fresh);
  try {
    const page = await readPage(reading, address);
    if (!isCollection(page)) throw noList(page, address);
    return { downloader: null, ...(await booksInCollection(reading, page)) };
  } catch (error) {
    throw error instanceof Misfit ? noList(undefined, address, ` (${error.message})`) : error;
  }
}
