import { parseAddress } from '../../../policy/address.ts';
import { likelyPositionIn } from '../../../policy/address-forms.ts';
import { addArchive, listArchives } from '../../research/archives.ts';
import { listBooks, storeBook } from '../../research/books.ts';
import type { Book } from '../../research/books.ts';
import { parseId } from '../../research/ids.ts';
import type { Research } from '../../research/research.ts';
import type { Sidecar } from './stored-sidecar.ts';

/** A sidecar without the book's facts has its address only as the link, and only where that names no image. */
function factsOf({ recordsetFacts, link, source }: Sidecar): NonNullable<Sidecar['recordsetFacts']> {
  const isOfBook = link !== null && link !== source.url && likelyPositionIn(link) === undefined;
  return (
    recordsetFacts ?? { kind: 'book', url: isOfBook ? link : null, count: null, offset: 0, imageList: null }
  );
}

function archiveOf(research: Research, { repo, archive, link }: Sidecar): number | null {
  const origin = parseAddress(link ?? '')?.origin;
  const named = archive !== null && origin !== undefined && { name: archive, url: `${origin}/` };
  const wanted = repo === undefined && named ? { ...named, automation: null, termsUrl: null } : repo;
  if (!wanted) return null;
  const known = listArchives(research).find(
    ({ name, url }) => name === wanted.name && (!repo || url === repo.url),
  );
  return (known ?? addArchive(research, wanted)).id;
}

function isSameBook(book: Book, sidecar: Sidecar): boolean {
  const pairs = [
    [book.url, factsOf(sidecar).url],
    [book.callNumber, sidecar.callNumber],
  ].filter(([one, other]) => one && other);
  return pairs.length > 0 ? pairs.some(([one, other]) => one === other) : book.title === sidecar.book;
}

/**
 * Gives the function that finds a sidecar's book, and records it if need be. A book keeps its id, unless
 * that is now another's, as when two computers have each added one.
 */
export function bookFinder(research: Research): (sidecar: Sidecar) => number {
  const found = new Map<string, number>();
  function find(sidecar: Sidecar): number {
    const id = parseId('B', sidecar.recordset);
    const own = listBooks(research).find((book) => book.id === id);
    if (own && isSameBook(own, sidecar)) return id;
    const isUsed = research.db.get('SELECT 1 FROM books WHERE id = ?', id) !== undefined;
    const twin = isUsed && listBooks(research).find((book) => isSameBook(book, sidecar));
    if (twin) return twin.id;
    const { book: title, callNumber, place, years, rights, statement } = sidecar;
    const facts = {
      ...factsOf(sidecar),
      title,
      callNumber,
      place,
      years,
      rights,
      statement,
      archive: archiveOf(research, sidecar),
    };
    return storeBook(research, isUsed ? facts : { ...facts, id }).id;
  }
  return (sidecar) => {
    const key = JSON.stringify([sidecar.recordset, sidecar.book]);
    const id = found.get(key) ?? find(sidecar);
    found.set(key, id);
    return id;
  };
}
