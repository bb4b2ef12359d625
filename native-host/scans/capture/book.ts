import { step, tell } from '../../../policy/advice.ts';
import type { Address } from '../../../policy/address.ts';
import { evidenceOf } from '../../../policy/numbered-by.ts';
import type { Evidence } from '../../../policy/numbered-by.ts';
import type { BookPages } from '../../../protocol/capture.ts';
import { failureOf, StromError } from '../../../protocol/errors.ts';
import { refuse } from '../../../protocol/save-refusals.ts';
import { getBook } from '../../research/books.ts';
import type { Book } from '../../research/books.ts';
import { checkFiles } from '../../research/file-check.ts';
import { formatId, parseId } from '../../research/ids.ts';
import { listImages } from '../../research/images.ts';
import { typedAddress, wholeAddress } from '../../research/input.ts';
import type { Research } from '../../research/research.ts';
import { untilStopped } from '../../research/until-stopped.ts';
import { readSetting } from '../../store/settings.ts';
import { inBrowser } from './browser.ts';
import type { Caller } from '../../research/caller.ts';

/** Where a book is opened, and the name by which the browser finds its tab again. */
export interface Viewer {
  address: Address;
  book: string | undefined;
  count?: number | undefined;
}

/** A book's viewer is `at` the given address, else at the book's, else where an image of it was last saved. */
export function viewerOf(research: Research, book: Book, at: Address | undefined): Viewer {
  const id = formatId('B', book.id);
  const known = { book: `${id} ${research.dir}`, count: book.count ?? undefined };
  if (at) return { address: at, ...known };
  const saved = listImages(research, book.id).filter(({ source }) => source.way === 'browser');
  const url = book.url ?? saved.sort((one, other) => other.id - one.id)[0]?.source.url;
  if (url !== undefined) return { address: typedAddress(url), ...known };
  const hint = tell`Give --at <address>, or record it: ${step('recordset.record', { id }, { url: '<address>' })}`;
  throw new StromError('no-address', `${id} has no address.`, hint);
}

function viewerPages(caller: Caller, { address, book, count }: Viewer): Promise<BookPages> {
  const raiseWindow = readSetting(caller.machine, 'browser.raiseWindow') === 'on';
  const order = { url: wholeAddress(address), book, count, raiseWindow };
  return untilStopped(caller, (reader) =>
    inBrowser(reader, address, (link) => link.call('save.pages', order)),
  );
}

/** How many images the viewer lists, unless it keeps no list of the book. */
export async function listedCount(caller: Caller, viewer: Viewer): Promise<number | null> {
  try {
    const { labels } = await viewerPages(caller, viewer);
    // A viewer that is opened anew for each image lists just that one.
    return labels.length > 1 ? labels.length : null;
  } catch (error) {
    if (failureOf(error).code === 'no-page-list') return null;
    throw error;
  }
}

interface PageList {
  recordset: string;
  viewer: string;
  count: number;
  /** The position that the viewer stands at, counting from 1. */
  position: number;
  /** `image` is the number that `media save` takes, and null where the offset leaves none. */
  pages: ({ position: number; image: string | null; label: string; saved: boolean } & Partial<Evidence>)[];
}

/** The book's images, as its open viewer lists them. */
export async function listPages(
  caller: Caller,
  typed: { recordset: string; at?: string | undefined },
): Promise<PageList> {
  const research = caller.research();
  const book = getBook(research, parseId('B', typed.recordset));
  const at = typed.at === undefined ? undefined : typedAddress(typed.at);
  const recordset = formatId('B', book.id);
  const { viewer, position, labels, doubt } = await viewerPages(caller, viewerOf(research, book, at));
  // Its total would pass for the book's count, and then vouch for itself.
  if (doubt) throw refuse.doubtedCounter(doubt, { recordset, count: book.count ?? undefined });
  const held = new Map(
    checkFiles(research, { book: book.id }, 'presence')
      .filter(({ region, fault }) => region === null && !fault)
      .map((image) => [image.number, evidenceOf(image)]),
  );
  const pages = labels.map((label, index) => {
    const number = index + 1 - book.offset;
    return {
      position: index + 1,
      image: number < 0 ? null : String(number),
      label,
      saved: held.has(String(number)),
      ...held.get(String(number)),
    };
  });
  return { recordset, viewer, count: pages.length, position, pages };
}
