import { typedAddress } from '../../research/input.ts';
import { mergedFacts } from '../download/fact-words.ts';
import { factsOf } from '../download/iiif-manifest.ts';
import { field, idOf, many, textField } from '../download/linked-data.ts';
import { readPage } from './archive-page.ts';
import type { ArchivePage, Reading } from './archive-page.ts';
import { MAX_ENTRIES, MAX_LIST_PAGES } from './list-pages.ts';
import { listedBook } from './listed-book.ts';
import type { BookListing, ListedBook } from './listed-book.ts';

const typeOf = (value: unknown): string => textField(value, 'type', '@type') ?? '';
const jsonIn = ({ content }: ArchivePage): unknown => ('json' in content ? content.json : undefined);

export const isCollection = (page: ArchivePage): boolean => /^(?:sc:)?Collection$/.test(typeOf(jsonIn(page)));
export const isManifest = (page: ArchivePage): boolean => typeOf(jsonIn(page)).endsWith('Manifest');

function bookOf(member: unknown, kind: ListedBook['kind'], base: string): ListedBook {
  const url = idOf(member, base) ?? null;
  const year = /^\d{4}/.exec(textField(member, 'navDate') ?? '')?.[0];
  const facts = mergedFacts(factsOf(member), { years: year });
  return listedBook(facts, { kind, url, count: null });
}

/** Version 2 may keep the two kinds apart, and then need not name their types. */
function membersOf(collection: unknown, base: string): ListedBook[] {
  const mixed = many(field(collection, 'items', 'members'));
  if (mixed.length > 0)
    return mixed.map((member) =>
      bookOf(member, typeOf(member).endsWith('Collection') ? 'collection' : 'book', base),
    );
  return [
    ...many(field(collection, 'collections')).map((member) => bookOf(member, 'collection', base)),
    ...many(field(collection, 'manifests')).map((member) => bookOf(member, 'book', base)),
  ];
}

/** The members of a collection of Presentation API 2 or 3. A collection within it is named, and not opened. */
export async function booksInCollection(reading: Reading, start: ArchivePage): Promise<BookListing> {
  const books = new Map<string, ListedBook>();
  const seen = new Set([start.url]);
  for (let page = start; ;) {
    const json = jsonIn(page);
    const members = membersOf(json, page.url);
    for (const book of members) if (book.url !== null && !books.has(book.url)) books.set(book.url, book);
    const next = idOf(field(json, members.length === 0 ? 'first' : 'next'), page.url);
    if (next === undefined || seen.has(next)) return { books: [...books.values()], warnings: [] };
    if (seen.size >= MAX_LIST_PAGES || books.size >= MAX_ENTRIES)
      return { books: [...books.values()], warnings: [`The collection goes on at ${next}`] };
    seen.add(next);
    reading.caller.progress(`Reading page ${seen.size} of the collection`);
    page = await readPage(reading, typedAddress(next));
  }
}
