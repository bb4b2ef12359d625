import { covers, parseAddress } from './address.ts';
import type { Address } from './address.ts';
import { likelyPositionIn, positionByScheme } from './address-forms.ts';
import { IMAGE_FIELDS, IMAGE_FRAGMENT, LINK_FORMS, VIEWER_FORMS } from './link-forms.ts';

/** A higher number in an address is an image's id, and says nothing of its place. */
const HIGHEST_POSITION = 9999;

interface Links {
  /** Undefined where the address names an image and not its book. */
  book: string | undefined;
  image?: ((position: number) => string) | undefined;
}

/** Fields keep their spelling, since a site may read another as another address. */
function withoutImageFields(part: string): string {
  const [, mark = '', list = ''] = /^(\?|#(?:[^?=]*\?)?)?(.*)$/s.exec(part) ?? [];
  const fields = list.split('&');
  // Without a field that names the book, `p` may be the number of a post.
  const namesBook = fields.some((field) => /^(?:\w*id|book|buch|kniha|sig\w*)=./i.test(field));
  const patterns = namesBook ? [...IMAGE_FIELDS, /^p=\d{1,4}$/] : IMAGE_FIELDS;
  const kept = fields.filter((field) => !patterns.some((pattern) => pattern.test(field)));
  if (kept.length === fields.length) return part;
  // TYPO3's checksum is that of the other fields.
  const rest = kept.filter((field) => !field.startsWith('cHash=')).join('&');
  return rest === '' ? mark.replace(/^#?\??$|\?$/, '') : mark + rest;
}

function linksAt({ origin, host, path, query, fragment }: Address): Links {
  const place = path + query + fragment;
  for (const { scopes, pattern, book, image } of LINK_FORMS) {
    const match = scopes?.some((scope) => covers(scope, host)) === false ? null : pattern.exec(place);
    if (!match) continue;
    if (book === null) return { book: undefined };
    const link = origin + book.replace(/\$(\d)/g, (_, group: string) => match[Number(group)] ?? '');
    return { book: link, image: image && ((position) => link + image(position)) };
  }
  const rest = IMAGE_FRAGMENT.test(fragment) ? '' : withoutImageFields(fragment);
  const book = origin + path + withoutImageFields(query) + rest;
  const viewer = VIEWER_FORMS.find(({ pattern }) => pattern.test(place));
  return { book, image: viewer && ((position) => viewer.image(book.replace(/&cHash=\w+/, ''), position)) };
}

function linksOf(url: string): Links {
  const address = parseAddress(url);
  return address ? linksAt(address) : { book: url };
}

/** An address without the image that it names. There is none where it names nothing else. */
export const bookLink = (url: string): string | undefined => linksOf(url).book;

/** The page of one image of a book, where the archive's addresses are known. */
export function pageOfImage(bookUrl: string, number: string, offset: number): string | undefined {
  const position = /^\d+$/.test(number) ? Number(number) + offset : 0;
  return position > 0 ? linksOf(bookUrl).image?.(position) : undefined;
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

interface LinkedImage {
  number: string;
  /** The page that it was saved from. After `leafed` that is the address at which the viewer was opened. */
  source: { url?: string; leafed?: true };
}

/** The page that an image was saved from, unless that address may be of another one. */
function ownPage(
  book: { url: string | null; offset: number },
  { number, source }: LinkedImage,
): string | undefined {
  if (source.url === undefined) return undefined;
  const position = likelyPositionIn(source.url) ?? Infinity;
  if (position <= HIGHEST_POSITION) return position === Number(number) + book.offset ? source.url : undefined;
  return source.url === book.url || source.leafed ? undefined : source.url;
}

/**
 * What leads a reader to an image: its page by the site's form of address, else the page that it was saved
 * from, else the book. It never leads to another image. Where the number is in doubt, the page that the
 * picture came from goes first.
 */
export function linkToImage(
  book: { url: string | null; offset: number },
  image: LinkedImage,
  isInDoubt: boolean,
): string | undefined {
  const addresses = [book.url, image.source.url].filter((url) => typeof url === 'string');
  const [byBook, bySource] = [book.url, image.source.url].map((url) =>
    url ? pageOfImage(url, image.number, book.offset) : undefined,
  );
  const own = ownPage(book, image);
  const namesImage = own !== undefined && bookLink(own) !== own;
  if (isInDoubt && namesImage) return own;
  return byBook ?? (namesImage ? own : (bySource ?? own)) ?? addresses.map(bookLink).find(Boolean);
}
