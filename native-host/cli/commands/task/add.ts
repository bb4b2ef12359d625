import { Option } from '@commander-js/extra-typings';
import { parseId } from '../../../research/ids.ts';
import { typedText } from '../../../research/input.ts';
import { addQuestion } from '../../../research/questions.ts';
import { waitLines } from '../../../research/task-lines.ts';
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
        const text = typedText(what, 'task');
        // In a run, a request is how the agent puts a question to the human, who is not there.
        const asksHuman = type === 'request' && Boolean(context.env.STROM_TASK);
        const task = asksHuman ? addQuestion(research, text, books) : addTask(research, text, type, books);
        const json = taskJson(research, task);
        return { json, lines: [`${json.id} ${json.what}`, ...(json.wait ? waitLines(json.wait) : [])] };
      }),
    )) satisfies Define;
