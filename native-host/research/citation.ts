import { pageOfImage } from '../../policy/image-link.ts';
import { standingAt } from '../guard/knowledge.ts';
import { getArchive } from './archives.ts';
import { addressesOf, getBook } from './books.ts';
import type { Image } from './images.ts';
import type { Research } from './research.ts';

export interface Citation {
  archive: string | null;
  book: string;
  callNumber: string | null;
  place: string | null;
  years: string | null;
  image: string;
  folio: string | null;
  link: string | null;
  /** The day on which the image was saved. */
  date: string;
  text: string;
}

export function citationOf(
  research: Research,
  image: Pick<Image, 'book' | 'number' | 'folio' | 'source'>,
): Citation {
  const book = getBook(research, image.book);
  const [address] = addressesOf(research, book);
  const listed = address && standingAt({ machine: research.machine, env: {} }, address).entry?.name;
  const archive = book.archive === null ? (listed ?? null) : getArchive(research, book.archive).name;
  const link = (book.url && pageOfImage(book.url, image.number, book.offset)) ?? image.source.url ?? book.url;
  const { title, callNumber, place, years } = book;
  const { number, folio } = image;
  const date = image.source.time.slice(0, 10);

  const parts = [archive, title, callNumber, place, years, `image ${number}`, folio && `fol. ${folio}`, link];
  const text = `${parts.filter(Boolean).join(', ')} (accessed ${date}).`;
  return { archive, book: title, callNumber, place, years, image: number, folio, link, date, text };
}
