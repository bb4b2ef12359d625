import catalogue from '../../assets/locales/citation.json';
import { entriesCovering } from '../../policy/archive-list.ts';
import { pageOfImage } from '../../policy/image-link.ts';
import { evidenceOf, isUnconfirmed } from '../../policy/numbered-by.ts';
import type { Evidence } from '../../policy/numbered-by.ts';
import { translator } from '../../protocol/language.ts';
import type { Language } from '../../protocol/language.ts';
import { archiveListOf } from '../store/archive-list.ts';
import { getArchive } from './archives.ts';
import { addressesOf, getBook } from './books.ts';
import type { Book } from './books.ts';
import type { Image } from './images.ts';
import type { Research } from './research.ts';

interface Citation extends Evidence {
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

function archiveNameOf(research: Research, book: Book): string | null {
  if (book.archive !== null) return getArchive(research, book.archive).name;
  const [address] = addressesOf(research, book);
  return (address && entriesCovering(archiveListOf(research.machine), address.host)[0]?.name) ?? null;
}

export function citationOf(
  research: Research,
  image: Pick<Image, 'book' | 'number' | 'numberedBy' | 'folio' | 'source'>,
  language: Language = 'en',
  region?: string,
): Citation {
  const book = getBook(research, image.book);
  const archive = archiveNameOf(research, book);
  const link = (book.url && pageOfImage(book.url, image.number, book.offset)) ?? image.source.url ?? book.url;
  const { title, callNumber, place, years } = book;
  const { number, folio } = image;
  const date = image.source.time.slice(0, 10);

  const t = translator(catalogue, language);
  const parts = [
    archive,
    title,
    callNumber,
    place,
    years,
    t(isUnconfirmed(image) ? 'unconfirmedImage' : 'image', { number }),
    folio && t('folio', { folio }),
    region && t('region', { region }),
    link,
  ];
  const text = `${parts.filter(Boolean).join(', ')} (${t('accessed', { date })}).`;
  return {
    archive,
    book: title,
    callNumber,
    place,
    years,
    image: number,
    ...evidenceOf(image),
    folio,
    link,
    date,
    text,
  };
}
