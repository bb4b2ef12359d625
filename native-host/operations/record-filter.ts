import * as z from 'zod';
import { getBook } from '../research/books.ts';
import { parseId } from '../research/ids.ts';
import type { Research } from '../research/research.ts';
import { getTask } from '../research/tasks.ts';

export const filterFields = z.strictObject({
  task: z.string().optional().describe('Only for this task, such as T1'),
  recordset: z.string().optional().describe('Only in this book, such as B1'),
});

/** Whether a search or a find is of the task and in the book that were named. */
export function typedFilter(
  research: Research,
  typed: z.output<typeof filterFields>,
): (record: { task: number | null; book: number | null }) => boolean {
  const task = typed.task === undefined ? undefined : getTask(research, parseId('T', typed.task)).id;
  const book =
    typed.recordset === undefined ? undefined : getBook(research, parseId('B', typed.recordset)).id;
  return (record) => record.task === (task ?? record.task) && record.book === (book ?? record.book);
}
