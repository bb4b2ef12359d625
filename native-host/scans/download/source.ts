import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { looksLikeImage } from '../../../policy/image-address.ts';
import { formatNumbers } from '../../../policy/image-number.ts';
import type { NumberedBy } from '../../../policy/numbered-by.ts';
import { StromError, usageError } from '../../../protocol/errors.ts';
import { MB } from '../../net/receive.ts';
import { readStartOf } from '../../platform/given-file.ts';
import { decodeText, givenText } from '../../platform/text.ts';
import { checkImages } from '../../research/book-limits.ts';
import type { Book } from '../../research/books.ts';
import { wordOf } from '../../research/caller.ts';
import type { Caller } from '../../research/caller.ts';
import { typedAddress } from '../../research/input.ts';
import { readAddressList } from './address-list.ts';
import { fillTemplate, isTemplate, TEMPLATE_HINT } from './address-template.ts';
import { canvasesOf, canvasFor } from './iiif-manifest.ts';
import { download } from './stored-answer.ts';
import { targetAt } from './target.ts';
import type { Target } from './target.ts';

const MAX_SOURCE_BYTES = 50 * MB;
export const AS_JSON = {
  kind: 'page',
  accept: 'application/ld+json, application/json, */*;q=0.1',
} as const;

interface Source {
  targets: Map<string, Target>;
  numberedBy: NumberedBy;
  /** How many images a manifest lists. */
  listed?: number;
  /** The run has come to its end, so a manifest need be kept no longer. */
  finish?(): void;
}

function sourceOf(
  numbers: string[],
  what: string,
  numberedBy: NumberedBy,
  find: (number: string) => Target | undefined,
): Source {
  const targets = new Map<string, Target>();
  for (const number of numbers) {
    const target = find(number);
    if (target) targets.set(number, target);
  }
  const lacking = numbers.filter((number) => !targets.has(number));
  if (lacking.length === 0) return { targets, numberedBy };
  throw new StromError(
    'bad-source',
    `${what} has no image ${formatNumbers(lacking)}.`,
    'Check the numbers, and that it is of this book.',
  );
}

function fromManifest(text: string, base: string | undefined, book: Book, numbers: string[]): Source {
  const canvases = canvasesOf(text, base);
  const what = `The manifest, with its ${canvases.length} pages,`;
  const source = sourceOf(
    numbers,
    what,
    'source',
    (number) => canvasFor(canvases, number, book.offset)?.target,
  );
  return { ...source, listed: canvases.length };
}

async function fromFile(caller: Caller, path: string, book: Book, numbers: string[]): Promise<Source> {
  const bytes = await readStartOf(path, MAX_SOURCE_BYTES);
  if (bytes.length > MAX_SOURCE_BYTES)
    throw new StromError(
      'too-large',
      `${path} is larger than ${MAX_SOURCE_BYTES / MB} MB.`,
      'Give a list of only the images needed.',
    );
  const text = givenText(path, bytes);
  if (/^\s*\{/.test(text)) return fromManifest(text, undefined, book, numbers);
  const { addresses, inOrder } = readAddressList(text, numbers);
  return sourceOf(numbers, 'The list', inOrder ? 'order' : wordOf(caller), (number) => {
    const url = addresses.get(number);
    return url === undefined ? undefined : targetAt(url);
  });
}

/** Finds every image's address before the first is asked for. `from` is a template, a manifest or a file. */
export async function readSource(
  caller: Caller,
  from: string,
  book: Book,
  numbers: string[],
): Promise<Source> {
  if (isTemplate(from))
    return sourceOf(numbers, 'The template', 'source', (number) =>
      targetAt(fillTemplate(from, number, book.offset)),
    );
  const isAddress = /^https?:\/\/|^[\w-]+(?:\.[\w-]+)+(?::\d+)?\//i.test(from.trim());
  const file = resolve(caller.cwd, from);
  if (!isAddress || existsSync(file)) return fromFile(caller, file, book, numbers);
  if (/[{}]/.test(from)) throw usageError('The template has no mark that is known.', TEMPLATE_HINT);

  const address = typedAddress(from);
  if (looksLikeImage(address) && !/manifest/i.test(address.path + address.query)) {
    if (numbers.length > 1)
      throw usageError('That is the address of one image, and several are named.', TEMPLATE_HINT);
    return sourceOf(numbers, 'The address', wordOf(caller), () => targetAt(address.href));
  }
  checkImages(caller.research(), book.id, numbers, { urls: [address.href] });
  const manifest = await download(caller, address.href, AS_JSON, MAX_SOURCE_BYTES);
  try {
    return {
      ...fromManifest(decodeText(manifest.bytes).text, manifest.url, book, numbers),
      finish: () => manifest.drop(),
    };
  } catch (error) {
    manifest.drop();
    throw error;
  }
}
