import { parseAddress } from '../../policy/address.ts';
import { usageError } from '../../protocol/errors.ts';
import { listBooks } from './books.ts';
import { parseId } from './ids.ts';
import { optionalText, typedAddress, typedImages, wholeAddress } from './input.ts';
import type { Research } from './research.ts';
import { booksOfTask, onlyBookOf } from './tasks.ts';
import type { NewWait } from './waits.ts';

/** What a task may wait for, beside images and a page check. */
export const OTHER_WAITS = ['web', 'letter', 'family'] as const;

interface TypedWait {
  images?: string | undefined;
  check?: string | undefined;
  kind?: (typeof OTHER_WAITS)[number] | undefined;
  on?: string | undefined;
  url?: string | undefined;
}

/** The one book that a text names. `B12` may be a call number, so a short id counts only for the task's books. */
function bookNamedIn(research: Research, task: number, text: string): number | undefined {
  const idsLike = (pattern: RegExp): number[] => text.match(pattern)?.map((id) => parseId('B', id)) ?? [];
  const own = booksOfTask(research, task);
  const short = idsLike(/\bB\d{1,3}\b/gi).filter((id) => own.includes(id));
  const named = new Set([...idsLike(/\bB\d{4,9}\b/g), ...short]);
  const books = named.size === 0 ? [] : listBooks(research).filter((book) => named.has(book.id));
  return books.length === 1 ? books[0]?.id : undefined;
}

/** The first address in a text, or a host name where the text is nothing else. */
function addressNamedIn(text: string): string | null {
  const named = /(?:https?:\/\/|\bwww\.)[^\s<>"]*[^\s<>".,;:!?)]|^(?:[\w-]+\.)+[a-z]{2,}(?:\/\S*)?$/i.exec(
    text,
  )?.[0];
  const address = named === undefined ? undefined : parseAddress(named);
  return address ? wholeAddress(address) : null;
}

/** Reads what an agent typed as the wait that it means. */
export function wantedWait(
  research: Research,
  task: number,
  { images, check, kind, on, url }: TypedWait,
): NewWait {
  const about = optionalText(on, 'text of --on');
  if (check !== undefined) {
    if (images === undefined && kind === undefined && url === undefined) {
      return { kind: 'check', book: null, numbers: [], url: wholeAddress(typedAddress(check)), about };
    }
    throw usageError(
      'A page check goes with no images, kind or other address.',
      'Give --check URL and, if you like, --on TEXT.',
    );
  }
  const address = url === undefined ? null : wholeAddress(typedAddress(url));
  const named = images === undefined ? undefined : typedImages(images);
  if (kind === undefined) {
    if (named) return { kind: 'images', ...named, url: address, about };
    throw usageError(
      'Say what the task waits for.',
      'Give --images B1:40-45, --check URL or --kind web|letter|family.',
    );
  }
  const onWeb = kind === 'web';
  const book =
    named?.book ??
    bookNamedIn(research, task, about ?? '') ??
    (onWeb ? onlyBookOf(research, task) : undefined);
  return {
    kind,
    book: book ?? null,
    numbers: named?.numbers ?? [],
    url: address ?? (onWeb ? addressNamedIn(about ?? '') : null),
    about,
  };
}
