import type { Address } from '../../../policy/address.ts';
import { looksLikeImage } from '../../../policy/image-address.ts';
import { bookLink } from '../../../policy/image-link.ts';
import { excerpt } from '../../../policy/words.ts';
import { HOUR_MS } from '../../../policy/pace.ts';
import { StromError } from '../../../protocol/errors.ts';
import { judgeStored } from '../../admission/judge.ts';
import { proxyRefusal } from '../../admission/proxies.ts';
import { BadStatus } from '../../net/failures.ts';
import { MB } from '../../net/receive.ts';
import { decodeText } from '../../platform/text.ts';
import type { Caller } from '../../research/caller.ts';
import { typedAddress, wholeAddress } from '../../research/input.ts';
import { charsetOf } from '../../web/content-kind.ts';
import { readPage } from './book-page.ts';
import { mergedFacts } from './fact-words.ts';
import type { BookFacts, ImageList } from './image-list.ts';
import { listIn, MAX_LIST_BYTES } from './list-text.ts';
import { booksAmong, kindByName, listsInAddress } from './named-lists.ts';
import { requireDownloader } from './no-downloader.ts';
import { noList, severalBooks } from './no-list.ts';
import { download } from './stored-answer.ts';

const MAX_PAGE_BYTES = 10 * MB;
/** A book is searched image by image, and its list is not asked for each time. Its addresses may expire, though. */
const LIST_GOOD_FOR_MS = HOUR_MS;
const ACCEPT = {
  list: 'application/ld+json, application/json, application/xml;q=0.9, text/xml;q=0.9, */*;q=0.1',
  page: 'text/html, application/xhtml+xml, */*;q=0.8',
};

/** Facts are a page's words, and may be fetched also where images may not be downloaded. */
type Purpose = 'images' | 'facts';

/** What a book's address has given: its list, or only what its page says, and why no more. */
export type Finding = { list: ImageList } | { facts: BookFacts; failure: StromError };

interface Document {
  list?: ImageList;
  /** The lists that it names, where it is a page. */
  named: string[];
  facts: BookFacts;
}

async function readDocument(
  caller: Caller,
  url: string,
  as: keyof typeof ACCEPT,
  purpose: Purpose,
): Promise<Document> {
  const requester = caller.requester();
  const isClosed = judgeStored(requester, { url, way: 'download', uncounted: true }).outcome === 'deny';
  const way = purpose === 'facts' && isClosed ? 'fetch' : 'download';
  const proxied = proxyRefusal(requester, url, way);
  if (proxied) throw proxied;
  const wish = { way, kind: 'page', accept: ACCEPT[as], goodForMs: LIST_GOOD_FOR_MS } as const;
  const answer = await download(caller, url, wish, MAX_LIST_BYTES);
  let list: ImageList | undefined;
  try {
    const { text, garbled } = decodeText(answer.bytes, charsetOf(answer.contentType));
    // Words that have lost letters are no facts, and an address that has lost one is asked for in vain.
    const legible = (facts: BookFacts): BookFacts =>
      Object.fromEntries(
        Object.entries<string | undefined>(facts).filter(
          ([, value]) => !garbled || !value?.includes('\ufffd'),
        ),
      );
    list = listIn(text, answer.url);
    if (list)
      return {
        list: { ...list, facts: legible(list.facts), address: url, finish: answer.drop },
        named: [],
        facts: {},
      };

    const where = excerpt(answer.url, 200);
    if (!text.trimStart().startsWith('<') && !/html/i.test(answer.contentType))
      throw noList(`${where} is no page, no IIIF manifest and no METS file.`);
    if (answer.bytes.length > MAX_PAGE_BYTES)
      throw noList(`${where} is a page of more than ${MAX_PAGE_BYTES / MB} MB.`);
    const { lists, facts, isLogin } = readPage(text, answer.url);
    if (isLogin) throw noList(`${where} asks for a login.`);
    // A permalink may lead to a viewer.
    const byAddress = booksAmong(listsInAddress(answer.url));
    return { named: byAddress.length > 0 ? byAddress : lists, facts: legible(facts) };
  } finally {
    if (!list) answer.drop();
  }
}

async function readList(caller: Caller, url: string, purpose: Purpose): Promise<ImageList> {
  const { list } = await readDocument(caller, typedAddress(url).href, 'list', purpose);
  if (list) return list;
  throw noList(`${excerpt(url, 200)} is a page, and no IIIF manifest or METS file.`);
}

/** Where an archive closes the pages of single images, the book's own page may still be open. */
function readStart(caller: Caller, address: Address, purpose: Purpose): Promise<Document> {
  const { href, path, query } = address;
  const isList = kindByName(href) !== undefined || /manifest|\.(?:json|xml)$/i.test(path + query);
  if (looksLikeImage(address) && !isList && query === '')
    throw noList("The book's address is that of one image.");
  const { code } = judgeStored(caller.requester(), { url: href, way: 'fetch', uncounted: true });
  const url = code === 'forbidden-path' ? (bookLink(href) ?? href) : href;
  return readDocument(caller, url, isList ? 'list' : 'page', purpose);
}

/** Archives spell one call number in many ways, but its numbers stay, also where a part is left out. */
export function areOfTwoBooks(
  { callNumber: one = '' }: BookFacts,
  { callNumber: other = '' }: BookFacts,
): boolean {
  const [fewer = [], more = []] = [one, other]
    .map((text) => (text.match(/\d+/g) ?? []).map(Number))
    .sort((first, second) => first.length - second.length);
  return fewer.some((number) => !more.includes(number));
}

/** Gives a failure that the book's page outlives. */
function asFailure(error: unknown): StromError {
  if (error instanceof StromError && !['interrupted', 'stopped'].includes(error.code)) return error;
  throw error;
}

/**
 * The list that an address is or names, or that its page names. A viewer whose address names the list
 * is not asked at all. It takes two requests at most, and tries no address that the archive has not shown.
 */
export async function findList(caller: Caller, typed: string, purpose: Purpose): Promise<Finding> {
  const address = typedAddress(typed);
  const byAddress = booksAmong(listsInAddress(wholeAddress(address)));
  const { list, named, facts }: Document =
    byAddress.length > 0 ? { named: byAddress, facts: {} } : await readStart(caller, address, purpose);
  if (list) return { list };
  try {
    requireDownloader([address.href]);
    const [url, another] = named;
    if (url === undefined) throw noList(`${excerpt(address.href, 200)} names no IIIF manifest or METS file.`);
    if (another !== undefined) throw severalBooks("The book's page names the lists of several books.", named);
    const found = await readList(caller, url, purpose);
    if (areOfTwoBooks(found.facts, facts)) {
      const [ofPage, ofList] = [facts, found.facts].map(({ callNumber = '' }) => excerpt(callNumber, 60));
      throw severalBooks(`The page is of the book "${ofPage ?? ''}", and its list of "${ofList ?? ''}".`, [
        url,
      ]);
    }
    return { list: { ...found, facts: mergedFacts(found.facts, facts) } };
  } catch (error) {
    return { facts, failure: asFailure(error) };
  }
}

/** A book's list by the address that it remembers. Where that has gone, or it has none, by its own address. */
export async function findListOf(
  caller: Caller,
  book: { url: string | null; imageList: string | null },
  purpose: Purpose,
): Promise<Finding | undefined> {
  try {
    if (book.imageList !== null) return { list: await readList(caller, book.imageList, purpose) };
  } catch (error) {
    const isGone =
      error instanceof BadStatus ? [404, 410].includes(error.status) : asFailure(error).code === 'bad-source';
    const named = book.url === null ? [] : [book.url, ...booksAmong(listsInAddress(book.url))];
    if (!isGone || named.length === 0 || named.includes(book.imageList ?? '')) throw error;
  }
  return book.url === null ? undefined : findList(caller, book.url, purpose);
}
