import { usageError } from '../../../protocol/errors.ts';
import { refreshBrowsers } from '../../net/browser-link.ts';
import { bookJson, getBook, storeBook, UNDESCRIBED } from '../../research/books.ts';
import { parseId } from '../../research/ids.ts';
import { listImages } from '../../research/images.ts';
import { typedText } from '../../research/input.ts';
import { rewriteSidecars } from '../../research/sidecar.ts';
import { bookWith } from './book-options.ts';
import type { BookOptions } from './book-options.ts';
import type { Context } from './context.ts';

/** Records a book as it was typed or, with an id, changes its record. */
export async function storeBookRecord(
  context: Context,
  { id, title, ...options }: BookOptions & { id?: string | undefined; title?: string | undefined },
): Promise<ReturnType<typeof bookJson>> {
  const research = context.research();
  const book = research.db.transaction(() => {
    const before = id === undefined ? undefined : getBook(research, parseId('B', id));
    const named = title === undefined ? before?.title : typedText(title, 'title');
    if (named === undefined) throw usageError('A new book needs a title.', 'Give one, or the id of a book.');
    return storeBook(research, bookWith({ ...(before ?? UNDESCRIBED), title: named }, options));
  });
  rewriteSidecars(research, listImages(research, book.id));
  await refreshBrowsers(context.machine);
  return bookJson(book);
}
