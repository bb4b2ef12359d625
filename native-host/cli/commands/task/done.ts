import { overWait } from '../../../research/answers.ts';
import { parseId } from '../../../research/ids.ts';
import { optionalText } from '../../../research/input.ts';
import { taskJson } from '../../../research/task-view.ts';
import { finishTask, getTask } from '../../../research/tasks.ts';
import type { Define } from '../../command.ts';
import { confirmerOf } from '../../confirmer.ts';

export default ((command, run) =>
  command
    .description('finish a task')
    .argument('<task>', 'such as T1')
    .option('--result <text>', 'what came of it')
    .action((typed, options) =>
      run(async (context) => {
        const research = context.research();
        const id = parseId('T', typed);
        const result = optionalText(options.result, 'result');
        await overWait(research, id, confirmerOf(context), () => finishTask(research, id, result));
        const json = taskJson(research, getTask(research, id));
        return { json, lines: [`${json.id} is done.`] };
      }),
    )) satisfies Define;
