import { step, tell } from '../../../policy/advice.ts';
import { StromError } from '../../../protocol/errors.ts';
import { newGroup } from '../../admission/logged-get.ts';
import { authorOf } from '../../research/author.ts';
import { withFacts } from '../../research/book-facts.ts';
import type { BookReading } from '../../research/book-facts.ts';
import { getBook, storeBook } from '../../research/books.ts';
import type { Book } from '../../research/books.ts';
import type { Caller } from '../../research/caller.ts';
import { recordChange } from '../../research/changes.ts';
import { formatId } from '../../research/ids.ts';
import { listImages } from '../../research/images.ts';
import { rewriteSidecars } from '../../research/sidecar.ts';
import { untilStopped } from '../../research/until-stopped.ts';
import { Denial } from '../../net/failures.ts';
import { findListOf } from './discovery.ts';
import type { ImageList, ListSource } from './image-list.ts';
import { noDownloaderAt } from './no-downloader.ts';

type Whereabouts = Pick<Book, 'url' | 'imageList'>;

/** The first list that is found for a book also fills its empty fields, as a change that can be undone. */
function learnFrom(caller: Caller, asked: Book, list: ImageList): void {
  const research = caller.research();
  const { id } = asked;
  const images = listImages(research, id);
  const isFirst =
    list.address === undefined
      ? !images.some(({ source }) => source.way === 'download')
      : list.address !== asked.imageList;
  if (!isFirst) return;
  const change = research.db.transaction(() => {
    const before = getBook(research, id);
    if (before.url !== asked.url || before.imageList !== asked.imageList) return null;
    const { book, filled } = withFacts(research, before, list);
    const value = `from its address: ${[...filled, ...(list.address ? ['imageList'] : [])].join(', ')}`;
    const about = { author: authorOf(caller), action: 'edit' as const, subject: formatId('B', id), value };
    return recordChange(research, about, [['books', 'id', [id]]], () => void storeBook(research, book));
  });
  if (change !== null) rewriteSidecars(research, images);
}

/** The list of a book's images, for a download that names no source. */
export async function ownList(caller: Caller, book: Book, byDownloader: ListSource): Promise<ImageList> {
  const made = book.url === null ? undefined : await byDownloader(caller, book.url);
  const finding = made ? { list: made } : await findListOf(caller, book, 'images');
  if (!finding) {
    const id = formatId('B', book.id);
    const hint = tell`Record where it is online: ${step('recordset.record', { id }, { url: '<address>' })}`;
    throw new StromError('bad-source', `${id} has no address, so its images cannot be found.`, hint);
  }
  if ('failure' in finding) throw finding.failure;
  learnFrom(caller, book, finding.list);
  return finding.list;
}

/** What the archive says of a book. `lack` tells why that is only what its page says. */
export function readBook(
  caller: Caller,
  book: Whereabouts,
  byDownloader: ListSource,
): Promise<BookReading & { lack?: string }> {
  const partOf = newGroup('page', book.url ?? book.imageList ?? '');
  return untilStopped({ ...caller, partOf }, async (reader) => {
    const { url } = book;
    // A downloader asks as for images. Where that is refused, the page may still be read.
    const made =
      url === null || noDownloaderAt(url)
        ? undefined
        : await byDownloader(reader, url).catch((error: unknown) => {
            if (error instanceof Denial || (error instanceof StromError && error.code === 'recipe-untested'))
              return undefined;
            throw error;
          });
    const finding = made ? { list: made } : await findListOf(reader, book, 'facts');
    if (!finding) return { facts: {} };
    if ('list' in finding) return finding.list;
    if (Object.keys(finding.facts).length === 0) throw finding.failure;
    return { facts: finding.facts, lack: finding.failure.message };
  });
}
