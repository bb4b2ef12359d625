import * as z from 'zod';
import { usageError } from '../../protocol/errors.ts';
import { getBook } from '../research/books.ts';
import type { Scope } from '../research/changes.ts';
import { imageToJudge } from '../research/confirmation.ts';
import type { Image } from '../research/images.ts';
import { typedList } from '../research/input.ts';
import type { Place } from '../research/moves.ts';
import type { Research } from '../research/research.ts';

/** Of the picture that a page showed. */
export const shownHash = z.string().optional();

/** `B1:14` or `B1:14-20`, in the order in which they were typed. */
export function typedPlaces(research: Research, text: string): Place[] {
  const { book, numbers } = text.includes(':') ? typedList(text) : { book: undefined, numbers: [] };
  if (book === undefined)
    throw usageError('Name a book and its images.', 'Write them like B1:14 or B1:14-20');
  getBook(research, book);
  return numbers.map((number) => ({ book, number }));
}

export function checkStillShown(
  research: Research,
  places: readonly Place[],
  sha256: string | undefined,
): void {
  if (sha256 !== undefined)
    for (const place of places) imageToJudge(research, { ...place, region: null }, sha256);
}

export function scopeOf(records: readonly Image[]): Scope {
  return ['images', 'id', records.map(({ id }) => id)];
}
