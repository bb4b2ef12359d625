import { getBook } from '../../../../research/books.ts';
import { parseId } from '../../../../research/ids.ts';
import { listSearches, searchJson } from '../../../../research/searches.ts';
import { searchRow } from '../../../../research/task-lines.ts';
import { getTask } from '../../../../research/tasks.ts';
import type { Define } from '../../command.ts';
import { table } from '../../output.ts';

export default ((command, run) =>
  command
    .description('list what has been searched')
    .option('--task <task>', 'only for this task')
    .option('--recordset <book>', 'only in this book')
    .action((options) =>
      run((context) => {
        const research = context.research();
        const task =
          options.task === undefined ? undefined : getTask(research, parseId('T', options.task)).id;
        const book =
          options.recordset === undefined ? undefined : getBook(research, parseId('B', options.recordset)).id;
        const json = listSearches(research)
          .filter((search) => search.task === (task ?? search.task) && search.book === (book ?? search.book))
          .map(searchJson);
        const none = 'No searches are recorded. Record one: strom search add QUERY --result negative';
        return { json, lines: json.length > 0 ? table(json.map(searchRow)) : [none] };
      }),
    )) satisfies Define;
