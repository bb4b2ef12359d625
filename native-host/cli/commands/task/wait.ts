import { Option } from '@commander-js/extra-typings';
import { overWait } from '../../../research/answers.ts';
import { parseId } from '../../../research/ids.ts';
import { waitLines } from '../../../research/task-lines.ts';
import { taskJson } from '../../../research/task-view.ts';
import { getTask } from '../../../research/tasks.ts';
import { startWait } from '../../../research/waits.ts';
import { wantedWait } from '../../../research/wanted-wait.ts';
import type { Define } from '../../command.ts';
import { confirmerOf } from '../../confirmer.ts';

export default ((command, run) =>
  command
    .description('set a task waiting for the human')
    .argument('<task>', 'such as T1')
    .option('--images <images...>', 'a book and its numbers, such as B1:40-45,9a, or only the book')
    .option('--check <url>', 'a page that the human is to look at')
    .addOption(
      new Option('--kind <kind>', 'anything else that it waits for').choices([
        'web',
        'letter',
        'family',
      ] as const),
    )
    .option('--on <text>', 'what is sought, for the human to read')
    .option('--url <url>', 'the page to open, if it is not that of the book')
    .action((typed, options) =>
      run(async (context) => {
        const research = context.research();
        const id = parseId('T', typed);
        const wanted = wantedWait(research, id, { ...options, images: options.images?.join(' ') });
        const { folder } = await overWait(research, id, confirmerOf(context), () =>
          startWait(research, id, wanted),
        );
        const task = taskJson(research, getTask(research, id));
        return {
          json: { ...task, folder: folder === null ? null : research.path(folder) },
          lines: task.wait
            ? [`${task.id} is waiting.`, ...waitLines(task.wait)]
            : [`${task.id} stays open: all these images are already in.`],
        };
      }),
    )) satisfies Define;
