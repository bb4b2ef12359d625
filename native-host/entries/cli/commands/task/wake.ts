import { wakeTask } from '../../../../research/answers.ts';
import { parseId } from '../../../../research/ids.ts';
import { typedText } from '../../../../research/input.ts';
import { taskJson } from '../../../../research/task-view.ts';
import { getTask } from '../../../../research/tasks.ts';
import type { Define } from '../../command.ts';
import { originOf } from '../../context.ts';

export default ((command, run) =>
  command
    .description('return a waiting task to the queue')
    .argument('<task>', 'such as T1')
    .option('--answer <text>', "the human's answer, of at most 4,000 characters")
    .action((typed, options) =>
      run(async (context) => {
        const research = context.research();
        const id = parseId('T', typed);
        const answer = options.answer === undefined ? null : typedText(options.answer, 'answer');
        await wakeTask(research, id, answer, originOf(context), context.confirm);
        const json = taskJson(research, getTask(research, id));
        return { json, lines: [`${json.id} is open again.`] };
      }),
    )) satisfies Define;
