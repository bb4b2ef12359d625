import { StromError } from '../../../protocol/errors.ts';
import { profileAt } from '../../admission/knowledge.ts';
import type { Requester } from '../../admission/requester.ts';
import { checkNotWhole } from '../../research/book-limits.ts';
import { addressesOf } from '../../research/books.ts';
import type { Book } from '../../research/books.ts';
import { listImages } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';
import { viewerPages } from './book.ts';
import type { Viewer } from './book.ts';
import type { Caller } from '../../research/caller.ts';

/** Where the archive gives no whole books, fails if the numbers are all that the viewer lists. */
export async function checkNotWholeViewer(
  requester: Requester,
  viewer: Viewer & { offset: number },
  numbers: readonly string[],
  caller: Caller,
): Promise<void> {
  if (profileAt(requester, viewer.address).wholeBook !== 'never') return;
  const { labels } = await viewerPages(requester, viewer, caller);
  // A positive offset stands for covers, without which the book is whole all the same.
  if (new Set(numbers).size < Math.max(2, labels.length - Math.max(0, viewer.offset))) return;
  throw new StromError(
    'too-many-images',
    `${viewer.address.host} gives no whole books.`,
    'Name only the images that the task needs.',
  );
}

/** The same for a recorded book, with what the agent took of it before. Its count spares the viewer. */
export async function checkNotWholeBook(
  requester: Requester,
  research: Research,
  { book, viewer }: { book: Book; viewer: Viewer },
  numbers: readonly string[],
  caller: Caller,
): Promise<void> {
  const earlier = listImages(research, book.id).filter(({ source }) =>
    ['browser', 'download'].includes(source.way),
  );
  const all = [...numbers, ...earlier.map(({ number }) => number)];
  if (book.count === null)
    await checkNotWholeViewer(requester, { ...viewer, offset: book.offset }, all, caller);
  else checkNotWhole(research, book, all, [viewer.address, ...addressesOf(research, book)]);
}
