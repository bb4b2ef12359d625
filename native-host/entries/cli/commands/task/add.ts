import { Option } from '@commander-js/extra-typings';
import { waitLines } from '../../../../research/task-lines.ts';
import { TASK_TYPES } from '../../../../research/tasks.ts';
import { commaList } from '../../../../store/settings.ts';
import type { Define } from '../../command.ts';
import { enterTask } from '../../task-entries.ts';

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
    .action((what, options) =>
      run((context) => {
        const json = enterTask(context, { ...options, what });
        return { json, lines: [`${json.id} ${json.what}`, ...(json.wait ? waitLines(json.wait) : [])] };
      }),
    )) satisfies Define;
