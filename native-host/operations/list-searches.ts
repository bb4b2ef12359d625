import * as z from 'zod';
import { getBook } from '../research/books.ts';
import { parseId } from '../research/ids.ts';
import { listSearches, searchJson } from '../research/searches.ts';
import { getTask } from '../research/tasks.ts';
import { operation } from './operation.ts';

export default operation({
  name: 'search.list',
  input: z.strictObject({
    task: z.string().optional().describe('Only for this task, such as T1'),
    recordset: z.string().optional().describe('Only in this book, such as B1'),
  }),
  run(caller, typed) {
    const research = caller.research();
    const task = typed.task === undefined ? undefined : getTask(research, parseId('T', typed.task)).id;
    const book =
      typed.recordset === undefined ? undefined : getBook(research, parseId('B', typed.recordset)).id;
    return listSearches(research)
      .filter((search) => search.task === (task ?? search.task) && search.book === (book ?? search.book))
      .map((search) => searchJson(research, search));
  },
});
