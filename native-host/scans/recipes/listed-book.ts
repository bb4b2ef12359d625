import { factIn } from '../../research/book-facts.ts';
import type { BookFacts } from '../../research/book-facts.ts';
import type { Fact } from './recipe.ts';

/** A book as an archive lists it. Its fields are named like those of a book's record. */
export interface ListedBook extends Record<Exclude<Fact, 'title'>, string | null> {
  /** A `collection` is a further list of books. */
  kind: 'book' | 'collection';
  title: string;
  /** None for a book that is not online. */
  url: string | null;
  count: number | null;
}

export interface BookListing {
  books: ListedBook[];
  /** What the reader should know, such as that the list is not whole. */
  warnings: string[];
}

/** One without a title goes by its address. */
export function listedBook(
  facts: BookFacts,
  { kind, url, count }: Pick<ListedBook, 'kind' | 'url' | 'count'>,
): ListedBook {
  return {
    kind,
    title: factIn(facts, 'title') ?? url ?? '',
    url,
    callNumber: factIn(facts, 'callNumber'),
    place: factIn(facts, 'place'),
    years: factIn(facts, 'years'),
    count,
    rights: factIn(facts, 'rights'),
    statement: factIn(facts, 'statement'),
  };
}
