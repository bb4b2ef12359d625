import { Option } from '@commander-js/extra-typings';
import { parseId } from '../../../research/ids.ts';
import { typedText } from '../../../research/input.ts';
import { taskJson } from '../../../research/task-view.ts';
import { addTask, TASK_TYPES } from '../../../research/tasks.ts';
import { commaList } from '../../../store/settings.ts';
import type { Define } from '../../command.ts';

export default ((command, run) =>
  command
    .description('add a task')
    .argument('<what>', 'what is to be done')
    .option(
      '--where <books>',
      'the books it works in, such as B1 or B1,B2',
      (text, earlier: string[]) => [...earlier, ...commaList(text)],
      [],
    )
    .addOption(new Option('--type <type>', 'its kind').choices(TASK_TYPES).default('search' as const))
    .action((what, { where, type }) =>
      run((context) => {
        const research = context.research();
        const books = where.map((id) => parseId('B', id));
        const json = taskJson(research, addTask(research, typedText(what, 'task'), type, books));
        return { json, lines: [`${json.id} ${json.what}`] };
      }),
    )) satisfies Define;
