import { Option } from '@commander-js/extra-typings';
import { DETAILS } from '../../../../policy/detail.ts';
import type { Progress } from '../../../../protocol/capture.ts';
import { usageError } from '../../../../protocol/errors.ts';
import { progressLine } from '../../../capture/browser.ts';
import { saveForTask, saveIntoFolder } from '../../../capture/save.ts';
import { savedLines } from '../../../capture/saved.ts';
import type { Define } from '../../command.ts';

export default ((command, run) =>
  command
    .description("save the scan that an archive's viewer shows in the agent's browser")
    .argument('[task]', 'the task that needs it, such as T1')
    .requiredOption('--image <number>', 'its number in the book, such as 40 or 9a')
    .option('--at <url>', "the address that shows it (default: turn the book's viewer to that number)")
    .option('--recordset <book>', "its book, if that is not the task's")
    .option('--region <x,y,w,h>', "only this part, in the original's pixels")
    .addOption(
      new Option('--detail <detail>', 'of a tiled scan (default: readable, and for a region full)').choices(
        DETAILS,
      ),
    )
    .addOption(
      new Option('--via <route>', 'how it gets here (default: host)').choices(['host', 'downloads'] as const),
    )
    .option('--replace', 'let it take the place of an image filed under this number, which is kept')
    .addOption(
      new Option('--to <dir>', 'write DIR/N.jpg instead, with no task or research').conflicts([
        'recordset',
        'replace',
      ]),
    )
    .option('--offset <n>', "with --to: the viewer's position (from 1) less the image's number")
    .action((task, { to, ...options }) =>
      run(async (context) => {
        const progress = (now: Progress): void => context.progress(progressLine(now));
        if ((task === undefined) === (to === undefined))
          throw usageError(
            'Name either a task or a folder.',
            'Write: strom media save T1 --image 40 --at <address>',
          );
        if (to === undefined ? options.offset !== undefined : options.via === 'downloads')
          throw usageError(
            '--offset goes only with --to, and --via only with a task.',
            'See: strom media save --help',
          );
        const saved =
          task === undefined
            ? await saveIntoFolder(context.scene(), { ...options, to: to ?? '' }, progress)
            : await saveForTask(context.scene(), context.research(), { ...options, task }, progress);
        return { json: saved, lines: savedLines(saved) };
      }),
    )) satisfies Define;
