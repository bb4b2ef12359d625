import { step, tell } from '../../../policy/advice.ts';
import { formatNumbers } from '../../../policy/image-number.ts';
import { StromError, usageError } from '../../../protocol/errors.ts';
import { checkImages } from '../../research/book-limits.ts';
import { getBook } from '../../research/books.ts';
import type { Book } from '../../research/books.ts';
import { formatId, parseId } from '../../research/ids.ts';
import { typedImages, typedList } from '../../research/input.ts';
import type { Research } from '../../research/research.ts';
import { booksOfTask, getUnfinishedTask } from '../../research/tasks.ts';
import { waitOf } from '../../research/waits.ts';

/** The images that a download is for. */
export interface Order {
  task: number;
  book: Book;
  /** In the order in which they were typed. */
  numbers: string[];
}

/** Only images of the task's own book, and where it waits for certain ones, only those. */
export function orderOf(research: Research, typedTask: string, images: string | undefined): Order {
  const task = getUnfinishedTask(research, parseId('T', typedTask)).id;
  const name = formatId('T', task);
  const wait = waitOf(research, task);
  const named = images === undefined ? (wait?.book ?? null) : typedImages(images).book;
  const awaited = wait?.book === named ? wait.numbers : [];
  const numbers = images?.includes(':') ? typedList(images).numbers : awaited;
  if (named === null || numbers.length === 0)
    throw usageError(
      'The downloader takes only images that are named by number.',
      'For example: --images B1:40-45',
    );

  const book = getBook(research, named);
  const id = formatId('B', book.id);
  const books = booksOfTask(research, task);
  if (books.length > 0 && ![...books, wait?.book].includes(book.id))
    throw new StromError(
      'not-in-task',
      `${name} is not about ${id}.`,
      tell`Add a task for that book: ${step('task.add', { where: id }, { what: '"<what>"' })}`,
    );
  const beyond = awaited.length === 0 ? [] : numbers.filter((number) => !awaited.includes(number));
  if (beyond.length > 0) {
    throw new StromError(
      'not-in-task',
      `${name} waits for ${id}:${formatNumbers(awaited)}, and not for ${formatNumbers(beyond)}.`,
      tell`Download those, or first name what it needs: ${step('task.wait', { task: name }, { images: `${id}:<numbers>` })}`,
    );
  }
  checkImages(research, book.id, numbers, { urls: [] });
  return { task, book, numbers };
}
