import catalogue from '../../assets/locales/citation.json';
import { parseAddress } from '../../policy/address.ts';
import { entriesCovering } from '../../policy/archive-list.ts';
import { bookLink, linkToImage } from '../../policy/image-link.ts';
import { evidenceOf, isUnconfirmed } from '../../policy/numbered-by.ts';
import type { Evidence } from '../../policy/numbered-by.ts';
import { DAY_MS } from '../../policy/pace.ts';
import { translator } from '../../protocol/language.ts';
import type { Language } from '../../protocol/language.ts';
import { localDay } from '../platform/local-time.ts';
import { archiveListOf } from '../store/archive-list.ts';
import { getArchive } from './archives.ts';
import { bookOnRecord } from './books.ts';
import type { Book } from './books.ts';
import type { Image } from './images.ts';
import type { Research } from './research.ts';

interface Citation extends Evidence {
  archive: string | null;
  book: string;
  callNumber: string | null;
  place: string | null;
  years: string | null;
  rights: string | null;
  /** What the archive wants shown with its images. */
  statement: string | null;
  image: string;
  folio: string | null;
  /** Its place in the book, in words. */
  where: string;
  link: string | null;
  /** Of a document, whose number says nothing: the file that it came from. */
  file?: string;
  /** The day on which the image was saved, in the user's time zone. */
  date: string;
  text: string;
}

/** Listed sites that show the books of any archive, and hold none. */
const SHARED_VIEWERS = ['dfg-viewer'];

export function archiveNameOf(research: Research, book: Book): string | null {
  if (book.archive !== null) return getArchive(research, book.archive).name;
  const list = archiveListOf(research.machine);
  const entries = [book.url, book.imageList]
    .flatMap((url) => parseAddress(url ?? '') ?? [])
    .flatMap(({ host }) => entriesCovering(list, host));
  return entries.find(({ archive }) => !SHARED_VIEWERS.includes(archive))?.name ?? null;
}

/** When a file from the user's disk left its archive nobody knows, unless it was saved just before it was added. */
function dateWord({ time, saved, folder }: Image['source']): 'accessed' | 'fileDated' | 'filed' {
  if (saved === null) return 'filed';
  const isOld =
    saved !== undefined && (folder !== undefined || Date.parse(time) - Date.parse(saved) > DAY_MS);
  return isOld ? 'fileDated' : 'accessed';
}

export function citationOf(
  research: Research,
  image: Pick<Image, 'book' | 'number' | 'numberedBy' | 'folio' | 'source'>,
  language: Language = 'en',
  region?: string,
): Citation {
  const book = bookOnRecord(research, image.book);
  const archive = archiveNameOf(research, book);
  const link = linkToImage(book, image, isUnconfirmed(image)) ?? null;
  const { title, callNumber, place, years, rights, statement } = book;
  const { number, folio } = image;
  const { source } = image;
  const date = localDay(Date.parse(source.saved ?? source.time));
  const file =
    book.kind === 'documents' && source.file !== undefined
      ? [source.folder, source.file].filter(Boolean).join('/')
      : undefined;

  const t = translator(catalogue, language);
  const where = [
    file ?? t(isUnconfirmed(image) ? 'unconfirmedImage' : 'image', { number }),
    file && source.page && t('page', { page: source.page }),
    folio && t('folio', { folio }),
  ]
    .filter(Boolean)
    .join(', ');
  const parts = [archive, title, callNumber, place, years, where, region && t('region', { region }), link];
  const cited = `${parts.filter(Boolean).join(', ')} (${t(dateWord(source), { date })}).`;
  // Many statements are only the archive's name.
  const text =
    statement === null || statement === archive ? cited : `${cited} ${statement.replaceAll('\n', ' ')}`;
  return {
    archive,
    book: title,
    callNumber,
    place,
    years,
    rights,
    statement,
    image: number,
    ...evidenceOf(image),
    ...(file === undefined ? {} : { file }),
    folio,
    where,
    link,
    date,
    text,
  };
}

/** Of a book, or of the images in it that were searched. */
export function citationOfBook(research: Research, book: Book, images: string | null): string {
  const { title, callNumber, place, years, url } = book;
  return `${[archiveNameOf(research, book), title, callNumber, place, years, images, url && bookLink(url)].filter(Boolean).join(', ')}.`;
}
