import { formatNumbers } from '../../policy/image-number.ts';
import { StromError, usageError } from '../../protocol/errors.ts';
import { standingAt } from '../guard/knowledge.ts';
import { addressesOf, getBook } from '../research/books.ts';
import type { Book } from '../research/books.ts';
import { formatId, parseId } from '../research/ids.ts';
import { typedImages } from '../research/input.ts';
import { booksOfTask, getUnfinishedTask } from '../research/tasks.ts';
import { checkSelection, waitOf } from '../research/waits.ts';
import type { Errand } from '../web/errand.ts';

/** The images that a download is for. */
export interface Order {
  task: number;
  book: Book;
  numbers: string[];
}

function checkWholeBook({ scene, research }: Errand, { book, numbers }: Order): void {
  checkSelection(research, book, numbers);
  if (book.count === null || numbers.length < Math.max(2, book.count)) return;
  const closed = addressesOf(research, book).find(
    (address) => standingAt(scene, address).wholeBook === 'never',
  );
  if (closed)
    throw new StromError(
      'too-many-images',
      `${closed.host} gives no whole books.`,
      'Name only the images that the task needs.',
    );
}

/** Only images of the task's own book, and where it waits for certain ones, only those. */
export function orderOf(errand: Errand, typedTask: string, images: string | undefined): Order {
  const { research } = errand;
  const task = getUnfinishedTask(research, parseId('T', typedTask)).id;
  const name = formatId('T', task);
  const wait = waitOf(research, task);
  const typed = images === undefined ? { book: wait?.book ?? null, numbers: [] } : typedImages(images);
  const awaited = wait?.book === typed.book ? wait.numbers : [];
  const numbers = typed.numbers.length > 0 ? typed.numbers : awaited;
  if (typed.book === null || numbers.length === 0)
    throw usageError(
      'The downloader takes only images that are named by number.',
      'For example: --images B1:40-45',
    );

  const book = getBook(research, typed.book);
  const id = formatId('B', book.id);
  const books = booksOfTask(research, task);
  if (books.length > 0 && ![...books, wait?.book].includes(book.id))
    throw new StromError(
      'not-in-task',
      `${name} is not about ${id}.`,
      `Add a task for that book: strom task add "<what>" --where ${id}`,
    );
  const beyond = awaited.length === 0 ? [] : numbers.filter((number) => !awaited.includes(number));
  if (beyond.length > 0) {
    throw new StromError(
      'not-in-task',
      `${name} waits for ${id}:${formatNumbers(awaited)}, and not for ${formatNumbers(beyond)}.`,
      `Download those, or first name what it needs: strom task wait ${name} --images ${id}:<numbers>`,
    );
  }
  checkWholeBook(errand, { task, book, numbers });
  return { task, book, numbers };
}
