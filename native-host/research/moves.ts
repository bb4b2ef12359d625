import { step, tell } from '../../policy/advice.ts';
import { isConfirmed } from '../../policy/numbered-by.ts';
import { StromError, usageError } from '../../protocol/errors.ts';
import type { Author } from './author.ts';
import { checkCount } from './book-count.ts';
import { getBook } from './books.ts';
import { isOutdated } from './holding.ts';
import { heldImage, imageId, noSuchImage, pictureOf, rangeId, recordsOf, setAside } from './images.ts';
import type { Image } from './images.ts';
import type { Research } from './research.ts';

export type Place = Pick<Image, 'book' | 'number'>;

export interface Move {
  from: Place;
  to: Place;
  /** What goes along, the whole image first. */
  records: Image[];
}

/**
 * The records that show the page which has this number: the whole image, its earlier copies, and its regions.
 * A region whose number was confirmed apart from the whole image's says nothing about that page.
 */
export function recordsOfPage(research: Research, { book, number }: Place): Image[] {
  const all = recordsOf(research, book, number);
  const whole = all.find(({ region, superseded }) => region === null && superseded === null);
  const parts = all.filter(({ region, superseded }) => region !== null && superseded === null);
  if (!whole) return parts;
  const isOfIt = (part: Image): boolean =>
    !isOutdated(research, part) && (!isConfirmed(part) || part.numberedBy === whole.numberedBy);
  const copies = all.filter((each) => each !== whole && pictureOf(each) === pictureOf(whole));
  return [whole, ...copies, ...parts.filter(isOfIt)];
}

/** Fails where there is nothing to move, or no room. With `swap`, what is in the way takes the place that is left. */
export function planMoves(
  research: Research,
  pairs: readonly Omit<Move, 'records'>[],
  swap: boolean,
): Move[] {
  const moves = pairs.map((pair) => ({ ...pair, records: recordsOfPage(research, pair.from) }));
  const empty = moves.find(({ records }) => records.length === 0);
  if (empty) throw noSuchImage(empty.from.book, empty.from.number);
  const leaving = new Set(pairs.map(({ from }) => imageId(from)));
  if (swap && pairs.some(({ to }) => leaving.has(imageId(to))))
    throw usageError(
      'The two ranges overlap, so they cannot be swapped.',
      'To shift the images, leave out --swap.',
    );

  const blocked = moves.filter(
    ({ to, records }) =>
      !leaving.has(imageId(to)) && records[0]?.region === null && heldImage(research, to.book, to.number),
  );
  if (blocked.length > 0 && !swap) {
    const [from, to] = [rangeId(pairs.map((pair) => pair.from)), pairs.map(({ to }) => to)];
    const taken = rangeId(blocked.map((move) => move.to));
    throw new StromError(
      'number-taken',
      `${taken} holds another picture, so nothing was moved.`,
      pairs.some((pair) => leaving.has(imageId(pair.to))) || to.length > 1
        ? tell`Move it too, or first: ${step('media.withdraw', { images: taken })}`
        : tell`To let them trade places: ${step('media.move', { from, to: rangeId(to), swap: true })}\nElse first: ${step('media.withdraw', { images: taken })}`,
    );
  }
  const back = blocked.map(({ from, to }) => ({ from: to, to: from, records: recordsOfPage(research, to) }));
  const all = [...moves, ...back];
  for (const { to } of all) checkCount(getBook(research, to.book), [to.number]);
  return all;
}

/** The new numbers rest on the word of whoever moves them. */
export function applyMoves(research: Research, moves: readonly Move[], author: Author): void {
  // Two that trade numbers cannot both hold one for a moment.
  for (const { records } of moves) for (const record of records) setAside(research, record);
  const sql =
    'UPDATE images SET book = ?, number = ?, superseded = ?, numbered_by = ?, mended_by = ? WHERE id = ?';
  const numberedBy = author === 'human' ? 'human' : 'claim';
  for (const { to, records } of moves)
    for (const { id, superseded } of records)
      research.db.run(sql, to.book, to.number, superseded, numberedBy, author, id);
}
