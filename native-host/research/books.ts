import { parseAddress } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import { getArchive } from './archives.ts';
import { checkNewCount, lastImageOf } from './book-count.ts';
import type { BookSize } from './book-count.ts';
import { formatId, found } from './ids.ts';
import type { Research } from './research.ts';

/** A record set: one book of an archive. */
export interface Book extends BookSize {
  id: number;
  /** `documents` holds papers that belong to no book. Their numbers only tell them apart. */
  kind: 'book' | 'documents';
  title: string;
  archive: number | null;
  url: string | null;
  callNumber: string | null;
  place: string | null;
  years: string | null;
}

/** A book of which only the title is known is this and its title. */
export const UNDESCRIBED = {
  kind: 'book' as Book['kind'],
  archive: null,
  url: null,
  callNumber: null,
  place: null,
  years: null,
  count: null,
  offset: 0,
};

const SELECT = `SELECT id, kind, title, archive, url, call_number AS callNumber, place, years, count,
  viewer_offset AS offset FROM books`;

export function listBooks(research: Research): Book[] {
  return research.db.all(`${SELECT} ORDER BY id`);
}

export function getBook(research: Research, id: number): Book {
  return found('B', id, research.db.get<Book>(`${SELECT} WHERE id = ?`, id));
}

/** Adds a book, or with an id changes it. */
export function storeBook(research: Research, book: Omit<Book, 'id'> & { id?: number }): Book {
  const { kind, title, archive, url, callNumber, place, years, count, offset } = book;
  const { id } = research.db.transaction(() => {
    if (archive !== null) getArchive(research, archive);
    if (book.id !== undefined && lastImageOf(book) < lastImageOf(getBook(research, book.id)))
      checkNewCount(research, { ...book, id: book.id });
    return research.db.run(
      `INSERT INTO books (id, kind, title, archive, url, call_number, place, years, count, viewer_offset)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET
         title = excluded.title, archive = excluded.archive, url = excluded.url, call_number = excluded.call_number,
         place = excluded.place, years = excluded.years, count = excluded.count, viewer_offset = excluded.viewer_offset`,
      ...[book.id ?? null, kind, title, archive, url, callNumber, place, years, count, offset],
    );
  });
  research.mirror();
  return getBook(research, book.id ?? id);
}

/** Where the book is online: its own address, then its archive's. */
export function addressesOf(research: Research, book: Book): Address[] {
  const urls = [book.url, book.archive === null ? null : getArchive(research, book.archive).url];
  return urls.flatMap((url) => (url === null ? [] : (parseAddress(url) ?? [])));
}

export function bookJson({
  archive,
  ...book
}: Book): Omit<Book, 'id' | 'archive'> & { id: string; repo: string | null } {
  return { ...book, id: formatId('B', book.id), repo: archive === null ? null : formatId('R', archive) };
}
