import { parseAddress } from '../../policy/address.ts';
import { entriesCovering, entriesServedBy } from '../../policy/archive-list.ts';
import { StromError } from '../../protocol/errors.ts';
import { archiveListOf } from '../store/archive-list.ts';
import type { Machine } from '../store/machine.ts';
import { checkCount } from './book-count.ts';
import type { BookSize } from './book-count.ts';
import { addressesOf, getBook } from './books.ts';
import { formatId } from './ids.ts';
import type { Research } from './research.ts';

/** What an archive that allows only selected images gives at one time. */
export const SELECTED_IMAGES = 20;

type Urls = readonly (string | null | undefined)[];

/** Every entry of a host is heard, so that one of the user's cannot hide the rule of a shipped one. */
function hostThatSays(machine: Machine, urls: Urls, rules: readonly unknown[]): string | undefined {
  const list = archiveListOf(machine);
  const hosts = new Set(urls.flatMap((url) => parseAddress(url ?? '')?.host ?? []));
  return [...hosts].find((host) =>
    [...entriesCovering(list, host), ...entriesServedBy(list, host)].some(({ wholeBook }) =>
      rules.includes(wholeBook),
    ),
  );
}

/** The first of these sites that gives no whole books. One that allows only selected images gives none. */
export function noWholeBooksAt(machine: Machine, urls: Urls): string | undefined {
  return hostThatSays(machine, urls, ['selected', 'never']);
}

/** Fails if these are all of a book's images. Without the covers that an offset stands for, it is whole too. */
export function checkNotWhole(host: string, { count, offset }: BookSize, numbers: readonly string[]): void {
  if (count === null || new Set(numbers).size < Math.max(2, count - Math.max(0, offset))) return;
  throw new StromError(
    'too-many-images',
    `${host} gives no whole books.`,
    'Name only the images that the task needs.',
  );
}

/** What the agent has taken of a book, with what is on its way through Downloads. */
function takenNumbers({ db }: Research, book: number): string[] {
  const sql = `SELECT number FROM images WHERE book = ? AND source ->> 'way' IN ('browser', 'download')
    UNION SELECT number FROM downloads WHERE book = ?`;
  return db.all<{ number: string }>(sql, book, book).map(({ number }) => number);
}

/**
 * Fails unless the agent may have these images of a book, be it from the archive or from the human.
 * Whatever stores a wait, a download or an image of the agent's calls this, and so does whatever is about
 * to ask an archive. `urls` are where the images lie, beside the book's own addresses, and `listed` is
 * how many its viewer or manifest lists.
 *
 * `needsCount` says that the images might complete the book, and that nothing tells how long it is.
 */
export function checkImages(
  research: Research,
  id: number,
  numbers: readonly string[],
  { urls, listed = null }: { urls: Urls; listed?: number | null },
): { needsCount: boolean } {
  const book = getBook(research, id);
  const everywhere = [...addressesOf(research, book).map(({ href }) => href), ...urls];
  const selective =
    numbers.length > SELECTED_IMAGES && hostThatSays(research.machine, everywhere, ['selected']);
  if (selective)
    throw new StromError(
      'too-many-images',
      `${selective} allows only selected images, so a task may name ${SELECTED_IMAGES} at most.`,
      `Name fewer, or name the book and what is sought: --images ${formatId('B', id)} --on "<what>"`,
    );
  checkCount(book, numbers);

  const host = noWholeBooksAt(research.machine, everywhere);
  if (host === undefined) return { needsCount: false };
  const taken = takenNumbers(research, id);
  const all = [...new Set([...taken, ...numbers])];
  // A sharper copy of an image takes no more of the book, and one image is never a book.
  if (all.length === taken.length || all.length === 1) return { needsCount: false };
  for (const count of [book.count, listed]) checkNotWhole(host, { ...book, count }, all);
  return { needsCount: book.count === null && listed === null };
}
