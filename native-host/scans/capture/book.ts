import type { Address } from '../../../policy/address.ts';
import type { BookPages } from '../../../protocol/capture.ts';
import { StromError } from '../../../protocol/errors.ts';
import type { Requester } from '../../admission/requester.ts';
import { getBook } from '../../research/books.ts';
import type { Book } from '../../research/books.ts';
import { formatId, parseId } from '../../research/ids.ts';
import { heldNumbers, listImages } from '../../research/images.ts';
import { typedAddress, wholeAddress } from '../../research/input.ts';
import type { Research } from '../../research/research.ts';
import { readSetting } from '../../store/settings.ts';
import { inBrowser } from './browser.ts';
import type { Caller } from '../../research/caller.ts';

/** The name by which the browser remembers a book's tab. */
export function bookName(research: Research, book: Book): string {
  return `${formatId('B', book.id)} ${research.dir}`;
}

/** Where the book's viewer is: at the book's address, else where an image of it was last saved. */
export function viewerAddress(research: Research, book: Book): Address {
  const saved = listImages(research, book.id).filter(({ source }) => source.way === 'browser');
  const url = book.url ?? saved.sort((one, other) => other.id - one.id)[0]?.source.url;
  if (url !== undefined) return typedAddress(url);
  const id = formatId('B', book.id);
  const hint = `Give --at <address>, or record it: strom recordset set ${id} --url <address>`;
  throw new StromError('no-address', `${id} has no address.`, hint);
}

/** Where a book is opened, and the name by which its tab is found again. */
export interface Viewer {
  address: Address;
  book: string | undefined;
}

export function viewerPages(
  requester: Requester,
  { address, book }: Viewer,
  caller: Caller,
): Promise<BookPages> {
  return inBrowser(requester, address, caller, (link) =>
    link.call('save.pages', {
      url: wholeAddress(address),
      book,
      raiseWindow: readSetting(requester.machine, 'browser.raiseWindow') === 'on',
    }),
  );
}

interface PageList {
  recordset: string;
  viewer: string;
  count: number;
  /** The position that the viewer stands at, counting from 1. */
  position: number;
  /** `image` is the number that `media save` takes, and null where the offset leaves none. */
  pages: { position: number; image: string | null; label: string; saved: boolean }[];
}

/** The book's images, as its open viewer lists them. */
export async function listPages(
  caller: Caller,
  typed: { recordset: string; at?: string | undefined },
): Promise<PageList> {
  const requester = caller.requester();
  const research = caller.research();
  const book = getBook(research, parseId('B', typed.recordset));
  const address = typed.at === undefined ? viewerAddress(research, book) : typedAddress(typed.at);
  const { viewer, position, labels } = await viewerPages(
    requester,
    { address, book: bookName(research, book) },
    caller,
  );
  const held = heldNumbers(research, book.id);
  const pages = labels.map((label, index) => {
    const number = index + 1 - book.offset;
    return {
      position: index + 1,
      image: number < 0 ? null : String(number),
      label,
      saved: held.has(String(number)),
    };
  });
  return { recordset: formatId('B', book.id), viewer, count: pages.length, position, pages };
}
