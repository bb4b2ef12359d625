import * as z from 'zod';
import { getBook } from '../research/books.ts';
import { matcherFor, textsOf } from '../research/find-text.ts';
import { findJson } from '../research/find-view.ts';
import { listFinds } from '../research/finds.ts';
import { parseId } from '../research/ids.ts';
import { getTask } from '../research/tasks.ts';
import { operation } from './operation.ts';

export default operation({
  name: 'find.list',
  input: z.strictObject({
    task: z.string().optional().describe('Only for this task, such as T1'),
    recordset: z.string().optional().describe('Only in this book, such as B1'),
    text: z.string().optional().describe('Only those with these words, whatever the accents'),
  }),
  run(caller, typed) {
    const research = caller.research();
    const task = typed.task === undefined ? undefined : getTask(research, parseId('T', typed.task)).id;
    const book =
      typed.recordset === undefined ? undefined : getBook(research, parseId('B', typed.recordset)).id;
    const matches = matcherFor(typed.text ?? '');
    return listFinds(research)
      .filter((find) => find.task === (task ?? find.task) && find.book === (book ?? find.book))
      .filter((find) => matches(textsOf(find)))
      .map((find) => findJson(research, find));
  },
});
