import { step, tell } from '../../policy/advice.ts';
import { StromError } from '../../protocol/errors.ts';
import { hashOfFileNow } from '../platform/file-hash.ts';
import type { Author } from './author.ts';
import { checkCount } from './book-count.ts';
import { getBook } from './books.ts';
import { formatId } from './ids.ts';
import { heldImage, imageId, imagesWithHash, recordsOf } from './images.ts';
import type { Image } from './images.ts';
import type { Place } from './moves.ts';
import type { Research } from './research.ts';

/** Frees their numbers. The files and records are kept. */
export function withdraw(research: Research, records: readonly Image[], author: Author): void {
  const sql = 'UPDATE images SET superseded = ?, mended_by = ? WHERE id = ? AND superseded IS NULL';
  const time = research.time();
  for (const { id } of records) research.db.run(sql, time, author, id);
}

/** Fails if the picture has since been filed elsewhere. Blank leaves that came together may be alike. */
export function checkNoTwin(research: Research, image: Image): void {
  const twin = imagesWithHash(research, image.sha256).find(
    (other) =>
      other.superseded === null &&
      imageId(other) !== imageId(image) &&
      other.source.time !== image.source.time,
  );
  if (!twin) return;
  throw new StromError(
    'duplicate',
    `The picture that was ${imageId(image)} is now filed as ${imageId(twin)}, so nothing was changed.`,
    tell`If that is wrong: ${step('media.move', { from: imageId(twin), to: imageId(image) })}`,
  );
}

/** What last left a number, or the picture with this hash, and the regions that left with it. */
export function recordsToRestore(research: Research, place: Place, sha256?: string): [Image, ...Image[]] {
  const aside = recordsOf(research, place.book, place.number)
    .filter(({ superseded }) => superseded !== null)
    .sort((one, other) => (other.superseded ?? '').localeCompare(one.superseded ?? '') || other.id - one.id);
  const wanted = aside.filter((image) => image.sha256.startsWith(sha256 ?? ''));
  const first = wanted.find(({ region }) => region === null) ?? wanted[0];
  if (!first) {
    const hint = tell`See: ${step('media.list', { book: formatId('B', place.book), all: true })}`;
    throw new StromError('not-found', `No such picture was withdrawn from ${imageId(place)}.`, hint);
  }
  if (hashOfFileNow(research.path(first.path)) !== first.sha256)
    throw new StromError(
      'file-missing',
      `${research.path(first.path)} is gone or has been changed, so nothing was restored.`,
      'Put the file back, or save the image again.',
    );
  checkCount(getBook(research, place.book), [place.number]);
  checkNoTwin(research, first);
  return [
    first,
    ...aside.filter((part) => part !== first && part.region !== null && part.superseded === first.superseded),
  ];
}

/** Puts them in force again. Regions that have been saved anew meanwhile stay as they are. */
export function restore(research: Research, records: readonly Image[], author: Author): void {
  const sql = 'UPDATE images SET superseded = NULL, fault = NULL, mended_by = ? WHERE id = ?';
  for (const { id, book, number, region } of records)
    if (!heldImage(research, book, number, region)) research.db.run(sql, author, id);
}
