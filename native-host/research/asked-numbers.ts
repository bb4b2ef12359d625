import { compareNumbers } from '../../policy/image-number.ts';
import { heldNumbers } from './images.ts';
import type { Research } from './research.ts';
import { waitsForBook } from './waits.ts';

/** The numbers that any wait, even an ended one, has asked of a book. A wait without numbers takes any. */
export function askedNumbers(research: Research, book: number): Set<string> | 'any' {
  const asked = research.db
    .all<{ numbers: string; ended: string | null }>('SELECT numbers, ended FROM waits WHERE book = ?', book)
    .map(({ numbers, ended }) => ({ numbers: JSON.parse(numbers) as string[], open: ended === null }));
  // While only waits with numbers are open, a stray number is more likely a slip than a late comer.
  const deciding = asked.some((wait) => wait.open) ? asked.filter((wait) => wait.open) : asked;
  if (deciding.some((wait) => wait.numbers.length === 0)) return 'any';
  return new Set([...asked.flatMap((wait) => wait.numbers), ...heldNumbers(research, book)]);
}

/** What the book's waits still lack, in order. */
export function missingNumbers(research: Research, book: number): string[] {
  const held = heldNumbers(research, book);
  const wanted = new Set(waitsForBook(research, book).flatMap((wait) => wait.numbers));
  return [...wanted].filter((number) => !held.has(number)).sort(compareNumbers);
}
