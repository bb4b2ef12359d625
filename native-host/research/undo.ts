import { step, tell } from '../../policy/advice.ts';
import { StromError } from '../../protocol/errors.ts';
import { checkNewCount } from './book-count.ts';
import { bookOnRecord, getBook } from './books.ts';
import { getChange, putBack, rowsOfChange, standsAsLeft } from './changes.ts';
import type { RowChange } from './changes.ts';
import { followPlaces } from './following.ts';
import { formatId } from './ids.ts';
import { heldImage, imageId, imageWithId, listImages, setAside } from './images.ts';
import type { Image } from './images.ts';
import type { Research } from './research.ts';
import { rewriteSidecars } from './sidecar.ts';
import { tidyNames } from './tidy.ts';
import { listWaits, returnTasks } from './waits.ts';
import { checkNoTwin } from './withdrawal.ts';

function changedSince(id: number, what: string): StromError {
  return new StromError(
    'changed-since',
    `${formatId('C', id)} cannot be undone, since ${what}. Nothing was changed.`,
    tell`Undo the later change first, or mend it by hand. See: ${step('changes')}`,
  );
}

function putImagesBack(research: Research, id: number, rows: RowChange[]): Image[] {
  const images = rows.map(({ key }) => imageWithId(research, Number(key.id)));
  // Two that trade numbers cannot both hold one for a moment.
  for (const image of images) setAside(research, image);
  rows.forEach((row, index) => {
    const [was, { book, number, superseded }] = [images[index], row.before ?? {}];
    if (was && superseded === null) {
      const place = { book: getBook(research, Number(book)).id, number: String(number) };
      if (heldImage(research, place.book, place.number, was.region))
        throw changedSince(id, `another picture is now ${imageId(place)}`);
      if (was.superseded !== null) checkNoTwin(research, was);
    }
    putBack(research, row);
  });
  return [...images, ...images.map((image) => imageWithId(research, image.id))];
}

/** Puts back all that a change did, or nothing. */
export function undoChange(research: Research, id: number): void {
  const books = research.db.transaction(() => {
    if (getChange(research, id).undone !== null) throw changedSince(id, 'it has been undone already');
    const rows = rowsOfChange(research, id);
    if (!rows.every((row) => standsAsLeft(research, row))) throw changedSince(id, 'more has changed there');
    const of = (...tables: string[]): RowChange[] => rows.filter(({ table }) => tables.includes(table));

    for (const row of rows) if (row.table !== 'images') putBack(research, row);
    const images = putImagesBack(research, id, of('images'));
    const edited = of('books').map(({ key }) => Number(key.id));
    for (const book of new Set([...edited, ...images.map((image) => image.book)]))
      checkNewCount(research, bookOnRecord(research, book));
    research.db.run(
      `UPDATE waits SET ended = ? WHERE ended IS NULL
       AND task IN (SELECT id FROM tasks WHERE coalesce(done, removed) IS NOT NULL)`,
      research.time(),
    );
    for (const { book } of listWaits(research))
      if (book !== null) returnTasks(research, getBook(research, book).id, []);
    followPlaces(research, images);
    research.db.run('UPDATE changes SET undone = ? WHERE id = ?', research.time(), id);
    return edited;
  });
  tidyNames(research);
  for (const book of books) rewriteSidecars(research, listImages(research, book));
  if (books.length > 0) research.mirror();
}
