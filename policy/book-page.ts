import { covers, parseAddress } from './address.ts';
import type { Address } from './address.ts';
import { likelyPositionIn, positionByScheme } from './address-forms.ts';
import { bookLink, imageOnPage } from './image-link.ts';

/** The fields of a query that say which book it is. */
const NAMES_THE_BOOK = /(?:id\]?|^book|^manifest|^sig\w*)$/i;

/** What the address of a page says of a book. `number` is the image that it shows. */
export type BookPage = { is: 'this-book'; number: string | undefined } | { is: 'another-book' | 'unknown' };

const positionIn = ({ href, fragment }: Address): number | undefined => likelyPositionIn(href + fragment);

/** Without a leading language, which the reader may switch. */
const stepsOf = ({ path }: Address): string[] =>
  path
    .replace(/^\/[a-z]{2}(?=\/.)/, '')
    .split('/')
    .filter(Boolean);

const fieldsOf = ({ query, fragment }: Address): URLSearchParams =>
  new URLSearchParams(`${query}&${fragment.replace(/^#\??/, '')}`);

function compare(book: Address, page: Address): BookPage['is'] {
  if (!covers(book.host, page.host) && !covers(page.host, book.host)) return 'unknown';
  const [ofBook, ofPage] = [stepsOf(book), stepsOf(page)];
  const differs = ofBook.findIndex((step, index) => step !== ofPage[index]);
  if (differs !== -1) {
    const areIds = [ofBook[differs], ofPage[differs]].every((step) => /\d/.test(step ?? ''));
    return areIds ? 'another-book' : 'unknown';
  }
  const pageFields = fieldsOf(page);
  const bookFields = [...fieldsOf(book)];
  const ids = bookFields.filter(([key]) => NAMES_THE_BOOK.test(key));
  if (ids.some(([key, value]) => (pageFields.get(key) ?? value) !== value)) return 'another-book';
  if (ids.length > 0) return ids.every(([key]) => pageFields.has(key)) ? 'this-book' : 'unknown';
  if (/\d/.test(ofBook.at(-1) ?? '')) return 'this-book';
  // An address such as /viewer may serve every book, so only the very same one counts.
  const isSame =
    ofBook.length > 0 &&
    ofBook.length === ofPage.length &&
    bookFields.every(([key, value]) => pageFields.get(key) === value) &&
    [...pageFields].length <= bookFields.length + (positionIn(page) === undefined ? 0 : 1) &&
    ![...pageFields.keys()].some((key) => NAMES_THE_BOOK.test(key));
  return isSame ? 'this-book' : 'unknown';
}

/** For proposing a place to the human, who sees the picture. It confirms no number. */
export function readBookPage(book: { url: string | null; offset: number }, pageUrl: string): BookPage {
  const [address, page] = [parseAddress(bookLink(book.url ?? '') ?? book.url ?? ''), parseAddress(pageUrl)];
  if (book.url === null || !address || !page) return { is: 'unknown' };
  const shown = imageOnPage(book.url, pageUrl, book.offset);
  if (shown !== undefined) return { is: 'this-book', number: shown };
  if (positionByScheme(pageUrl) !== undefined) return { is: 'another-book' };
  const is = compare(address, page);
  if (is !== 'this-book') return { is };
  const number = (positionIn(page) ?? NaN) - book.offset;
  return { is, number: number >= 0 ? String(number) : undefined };
}
