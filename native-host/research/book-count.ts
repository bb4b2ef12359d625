import { step, tell } from '../../policy/advice.ts';
import type { Advice } from '../../policy/advice.ts';
import { formatNumbers } from '../../policy/image-number.ts';
import { StromError } from '../../protocol/errors.ts';
import { formatId } from './ids.ts';
import type { Research } from './research.ts';

export interface BookSize {
  /** How many images it has, if that is known. */
  count: number | null;
  /** The viewer's position, counted from 1, less the image's number. */
  offset: number;
}

/** A positive offset stands for covers, which the count may or may not include. */
export function lastImageOf({ count, offset }: BookSize): number {
  return count === null ? Infinity : count - Math.min(0, offset);
}

export function pastTheEnd(book: BookSize, numbers: readonly string[]): string[] {
  return numbers.filter((number) => parseInt(number, 10) > lastImageOf(book));
}

/** An image past the end has the wrong number, and a task that waits for one would wait for ever. */
export function checkCount(book: BookSize & { id: number }, numbers: readonly string[]): void {
  const beyond = pastTheEnd(book, numbers);
  if (beyond.length === 0) return;
  const id = formatId('B', book.id);
  throw new StromError(
    'not-in-book',
    `${id} ends at image ${lastImageOf(book)}, so it has no ${formatNumbers(beyond)}.`,
    tell`Check the numbers, or mend its record: ${step('recordset.record', { id }, { count: '<number>' })}`,
  );
}

/** Fails if a book of the new size would end before an image that is filed or waited for. */
export function checkNewCount({ db }: Research, book: BookSize & { id: number }): void {
  const id = formatId('B', book.id);
  const cutOff = (numbers: string[], state: string, hint: Advice): StromError =>
    new StromError(
      'not-in-book',
      `${id} would end at image ${lastImageOf(book)}, but ${state} ${formatNumbers(numbers)}.`,
      hint,
    );
  const inForce = 'SELECT DISTINCT number FROM images WHERE book = ? AND superseded IS NULL';
  const images = db.all<{ number: string }>(inForce, book.id);
  const filed = pastTheEnd(
    book,
    images.map(({ number }) => number),
  );
  if (filed.length > 0) {
    const least = Math.max(...filed.map((number) => parseInt(number, 10))) + Math.min(0, book.offset);
    throw cutOff(filed, 'the research has its image', `Give a --count of at least ${least}.`);
  }
  const sql = 'SELECT task, numbers FROM waits WHERE book = ? AND ended IS NULL';
  for (const wait of db.all<{ task: number; numbers: string }>(sql, book.id)) {
    const awaited = pastTheEnd(book, JSON.parse(wait.numbers) as string[]);
    const task = formatId('T', wait.task);
    const hint = tell`First name what it needs: ${step('task.wait', { task }, { images: `${id}:<numbers>` })}`;
    if (awaited.length > 0) throw cutOff(awaited, `${task} waits for`, hint);
  }
}
