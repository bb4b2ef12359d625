import { covers, parseAddress } from './address.ts';
import type { Address } from './address.ts';

interface Scheme {
  scope: string;
  page(book: Address, position: number): string | undefined;
  position(page: Address): string | undefined;
}

/** Archives whose addresses name an image by its position in the book. These links are for the human. */
const SCHEMES: Scheme[] = [
  {
    scope: 'digi.ceskearchivy.cz',
    page({ origin, path }, position) {
      const book = /^(?:\/[a-z]{2})?\/\d+(?=\/|$)/.exec(path)?.[0];
      return book && `${origin}${book}/${position}`;
    },
    position: ({ path }) => /^(?:\/[a-z]{2})?\/\d+\/(\d+)/.exec(path)?.[1],
  },
  {
    scope: 'data.matricula-online.eu',
    page: ({ origin, path }, position) => `${origin}${path}?pg=${position}`,
    position: ({ query }) => /[?&]pg=(\d+)/.exec(query)?.[1],
  },
];

function schemeOf(url: string): [Scheme, Address] | undefined {
  const address = parseAddress(url);
  const scheme = address && SCHEMES.find(({ scope }) => covers(scope, address.host));
  return scheme && [scheme, address];
}

/** The page of one image of a book, where the archive's addresses are known. */
export function pageOfImage(bookUrl: string, number: string, offset: number): string | undefined {
  const [scheme, book] = schemeOf(bookUrl) ?? [];
  const position = /^\d+$/.test(number) ? Number(number) + offset : 0;
  return scheme && book && position > 0 ? scheme.page(book, position) : undefined;
}

/** The position of the image in some book that an address names, by a scheme that is known. */
export function positionByScheme(pageUrl: string): number | undefined {
  const [scheme, page] = schemeOf(pageUrl) ?? [];
  const position = page && scheme?.position(page);
  return position === undefined ? undefined : Number(position);
}

/** The number of the image that a page shows, if it is a page of this book. */
export function imageOnPage(bookUrl: string, pageUrl: string, offset: number): string | undefined {
  const position = positionByScheme(pageUrl);
  if (position === undefined) return undefined;
  const ofBook = (url: string): string | undefined =>
    pageOfImage(url, '1', 0)
      ?.replace(/^https?:\/\/[^/]+(?:\/[a-z]{2}(?=\/))?/, '')
      .replace('/?', '?');
  const number = position - offset;
  return ofBook(bookUrl) === ofBook(pageUrl) && number >= 0 ? String(number) : undefined;
}
