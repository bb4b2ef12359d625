import type { Address } from '../../policy/address.ts';
import { formatNumbers } from '../../policy/image-number.ts';
import type { SiteProfile } from '../../policy/site-profile.ts';
import { StromError } from '../../protocol/errors.ts';
import { profileAt } from '../admission/knowledge.ts';
import type { Book } from './books.ts';
import { formatId } from './ids.ts';
import { listImages } from './images.ts';
import type { Research } from './research.ts';

const SELECTED_IMAGES = 20;

function hostThatSays(
  { machine, dir }: Research,
  sites: readonly Address[],
  wholeBook: SiteProfile['wholeBook'],
): string | undefined {
  const requester = { machine, env: {}, researchDir: dir };
  const byHost = new Map(sites.map((address) => [address.host, address]));
  return [...byHost.values()].find((address) => profileAt(requester, address).wholeBook === wholeBook)?.host;
}

/** Nobody can save an image that the book does not have, so its task would wait for ever. */
export function checkCount({ id, count, offset }: Book, numbers: readonly string[]): void {
  if (count === null) return;
  // A positive offset stands for covers, which the count may or may not include.
  const last = count - Math.min(0, offset);
  const beyond = numbers.filter((number) => parseInt(number, 10) > last);
  if (beyond.length === 0) return;
  const book = formatId('B', id);
  throw new StromError(
    'not-in-book',
    `${book} ends at image ${last}, so it has no ${formatNumbers(beyond)}.`,
    `Check the numbers, or mend its record: strom recordset set ${book} --count <number>`,
  );
}

/** Where one of the sites allows only selected images. */
export function checkSelection(
  research: Research,
  book: Book,
  numbers: readonly string[],
  sites: readonly Address[],
): void {
  const host = numbers.length > SELECTED_IMAGES ? hostThatSays(research, sites, 'selected') : undefined;
  if (host === undefined) return;
  throw new StromError(
    'too-many-images',
    `${host} allows only selected images, so a task may name ${SELECTED_IMAGES} at most.`,
    `Name fewer, or name the book and what is sought: --images ${formatId('B', book.id)} --on "<what>"`,
  );
}

/** Where one of the sites gives no whole books. A book that comes in several downloads is whole all the same. */
export function checkNotWhole(
  research: Research,
  book: Book,
  numbers: readonly string[],
  sites: readonly Address[],
): void {
  const host = hostThatSays(research, sites, 'never');
  if (host === undefined || book.count === null) return;
  const downloaded = listImages(research, book.id).filter(({ source }) => source.way === 'download');
  if (new Set([...numbers, ...downloaded.map(({ number }) => number)]).size < Math.max(2, book.count)) return;
  throw new StromError(
    'too-many-images',
    `${host} gives no whole books.`,
    'Name only the images that the task needs.',
  );
}
