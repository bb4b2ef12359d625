import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { looksLikeImage } from '../../../policy/image-address.ts';
import { formatNumbers } from '../../../policy/image-number.ts';
import type { NumberedBy } from '../../../policy/numbered-by.ts';
import { StromError, usageError } from '../../../protocol/errors.ts';
import { MB } from '../../net/receive.ts';
import { readStartOf } from '../../platform/given-file.ts';
import { givenText } from '../../platform/text.ts';
import { checkImages } from '../../research/book-limits.ts';
import type { Book } from '../../research/books.ts';
import { wordOf } from '../../research/caller.ts';
import type { Caller } from '../../research/caller.ts';
import { typedAddress, wholeAddress } from '../../research/input.ts';
import { readAddressList } from './address-list.ts';
import { fillTemplate, isTemplate, TEMPLATE_HINT } from './address-template.ts';
import { findList } from './discovery.ts';
import type { ImageList, ListSource } from './image-list.ts';
import { listIn, MAX_LIST_BYTES } from './list-text.ts';
import { requireDownloader } from './no-downloader.ts';
import { noList } from './no-list.ts';
import type { Order } from './order.ts';
import { ownList } from './own-list.ts';
import { targetAt } from './target.ts';
import type { Target } from './target.ts';

export interface Source {
  targets: Map<string, Target>;
  /** The pages that a list has without an image, each with the reason. */
  gaps: Map<string, string>;
  numberedBy: NumberedBy;
  /** The caller has named this very picture, so it is not doubted. */
  isChosen?: boolean;
  /** How many images a list has. */
  listed?: number | undefined;
  /** The run has come to its end. After a failure the list may be out of date. */
  finish?(hasFailed: boolean): void;
}

function sourceOf(
  numbers: string[],
  what: string,
  numberedBy: NumberedBy,
  find: (number: string) => Target | undefined,
  gaps = new Map<string, string>(),
): Source {
  const targets = new Map<string, Target>();
  for (const number of numbers) {
    const target = find(number);
    if (target) targets.set(number, target);
  }
  const lacking = numbers.filter((number) => !targets.has(number) && !gaps.has(number));
  if (lacking.length === 0) return { targets, gaps, numberedBy };
  throw new StromError(
    'bad-source',
    `${what} has no image ${formatNumbers(lacking)}.`,
    'Check the numbers, and that it is of this book.',
  );
}

/** The book's own list is kept for the next run, unless this one fails. */
function fromList(list: ImageList, { offset }: Book, numbers: string[], isKept = false): Source {
  const { name, count, byOrder } = list;
  const gaps = new Map<string, string>();
  for (const number of numbers) {
    const lack = list.lackOf?.(number, offset);
    if (lack !== undefined) gaps.set(number, `${name} lists this page, but it ${lack}.`);
  }
  try {
    const what = count === undefined ? name : `${name}, with its ${count} pages,`;
    const find = (number: string): Target | undefined => list.targetOf(number, offset);
    const finish = (hasFailed: boolean): void => (hasFailed || !isKept ? list.finish?.() : undefined);
    return { ...sourceOf(numbers, what, byOrder ? 'order' : 'source', find, gaps), listed: count, finish };
  } catch (error) {
    list.finish?.();
    throw error;
  }
}

async function fromFile(caller: Caller, path: string, book: Book, numbers: string[]): Promise<Source> {
  const bytes = await readStartOf(path, MAX_LIST_BYTES);
  if (bytes.length > MAX_LIST_BYTES)
    throw new StromError(
      'too-large',
      `${path} is larger than ${MAX_LIST_BYTES / MB} MB.`,
      'Give a list of only the images needed.',
    );
  const text = givenText(path, bytes);
  const list = listIn(text, undefined);
  if (list) return fromList(list, book, numbers);
  if (/^\s*<[?!a-z]/i.test(text) && !/^\s*<https?:/i.test(text))
    throw noList(`${path} is a page or XML, and no METS file.`);
  const { addresses, inOrder } = readAddressList(text, numbers);
  return sourceOf(numbers, 'The list', inOrder ? 'order' : wordOf(caller), (number) => {
    const url = addresses.get(number);
    return url === undefined ? undefined : targetAt(url);
  });
}

/**
 * Finds every image's address before the first is asked for. `from` is a template, a file, or an address
 * that is or names a list. Without it, the book's own address is taken.
 */
export async function readSource(
  caller: Caller,
  from: string | undefined,
  { book, numbers }: Order,
  byDownloader: ListSource,
): Promise<Source> {
  if (from === undefined) {
    requireDownloader([book.url]);
    const list = await ownList(caller, book, byDownloader);
    return fromList(list, book, numbers, list.address !== undefined);
  }
  if (isTemplate(from))
    return sourceOf(numbers, 'The template', 'source', (number) =>
      targetAt(fillTemplate(from, number, book.offset)),
    );
  const isAddress = /^https?:\/\/|^[\w-]+(?:\.[\w-]+)+(?::\d+)?\//i.test(from.trim());
  const file = resolve(caller.cwd, from);
  if (!isAddress || existsSync(file)) return fromFile(caller, file, book, numbers);
  if (/[{}]/.test(from)) throw usageError('The template has no mark that is known.', TEMPLATE_HINT);

  const address = typedAddress(from);
  requireDownloader([address.href]);
  if (looksLikeImage(address) && !/manifest|mets\b/i.test(address.path + address.query + address.fragment)) {
    if (numbers.length > 1)
      throw usageError('That is the address of one image, and several are named.', TEMPLATE_HINT);
    return {
      ...sourceOf(numbers, 'The address', wordOf(caller), () => targetAt(address.href)),
      isChosen: true,
    };
  }
  checkImages(caller.research(), book.id, numbers, { urls: [address.href] });
  const made = await byDownloader(caller, wholeAddress(address));
  const finding = made ? { list: made } : await findList(caller, from, 'images');
  if ('failure' in finding) throw finding.failure;
  return fromList(finding.list, book, numbers, made === undefined && finding.list.address === book.imageList);
}
