import { Option } from '@commander-js/extra-typings';
import { waitLines } from '../../../../research/task-lines.ts';
import { OTHER_WAITS, setWaiting } from '../../../../research/wanted-wait.ts';
import type { Define } from '../../command.ts';

export default ((command, run) =>
  command
    .description('set a task waiting for the human')
    .argument('<task>', 'such as T1')
    .option('--images <images...>', 'a book and its numbers, such as B1:40-45,9a, or only the book')
    .option('--check <url>', 'a page that the human is to look at')
    .addOption(new Option('--kind <kind>', 'anything else that it waits for').choices(OTHER_WAITS))
    .option('--on <text>', 'what is sought, for the human to read')
    .option('--url <url>', 'the page to open, if it is not that of the book')
    .action((typed, options) =>
      run(async (context) => {
        const wish = { ...options, images: options.images?.join(' ') };
        const task = await setWaiting(context.research(), typed, wish, context.confirm);
        return {
          json: task,
          lines: task.wait
            ? [`${task.id} is waiting.`, ...waitLines(task.wait)]
            : [`${task.id} stays open: all these images are already in.`],
        };
      }),
    )) satisfies Define;
