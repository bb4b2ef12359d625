import { Option } from '@commander-js/extra-typings';
import { step, tell } from '../../../../policy/advice.ts';
import { getBook } from '../../../research/books.ts';
import { parseId } from '../../../research/ids.ts';
import { listSearches, SEARCH_RESULTS, searchJson } from '../../../research/searches.ts';
import { searchRow } from '../task-lines.ts';
import { getTask } from '../../../research/tasks.ts';
import type { CommandList } from '../command-list.ts';
import { table } from '../table.ts';

export default ((search, { run, perform }) => {
  search.description('record what was searched, and with what result');

  perform(
    search
      .command('add')
      .description('record a search, so that nobody asks the archive for the same again')
      .argument('<query>', 'what was sought')
      .addOption(
        new Option('--result <result>', 'what came of it').choices(SEARCH_RESULTS).makeOptionMandatory(),
      )
      .option('--task <task>', 'the task that it was for')
      .option('--images <images>', 'the images that were read, such as B1:140-152')
      .option('--note <text>', 'anything worth knowing next time'),
    () => import('../../../operations/record-search.ts'),
    (recorded) => table([searchRow(recorded)]),
  );

  search
    .command('list')
    .description('list what has been searched')
    .option('--task <task>', 'only for this task')
    .option('--recordset <book>', 'only in this book')
    .action((options) =>
      run((caller) => {
        const research = caller.research();
        const task =
          options.task === undefined ? undefined : getTask(research, parseId('T', options.task)).id;
        const book =
          options.recordset === undefined ? undefined : getBook(research, parseId('B', options.recordset)).id;
        const json = listSearches(research)
          .filter((search) => search.task === (task ?? search.task) && search.book === (book ?? search.book))
          .map((search) => searchJson(research, search));
        const none = tell`No searches are recorded. Record one: ${step('search.add', { result: 'negative' }, { query: 'QUERY' })}`;
        return { json, lines: json.length > 0 ? table(json.map(searchRow)) : [none] };
      }),
    );
}) satisfies CommandList;
