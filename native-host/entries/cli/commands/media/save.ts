import { Option } from '@commander-js/extra-typings';
import { DETAILS } from '../../../../../policy/detail.ts';
import { usageError } from '../../../../../protocol/errors.ts';
import { saveIntoFolder } from '../../../../scans/capture/folder-save.ts';
import { saveReport } from '../../save-report.ts';
import { saveForTask } from '../../../../scans/capture/save.ts';
import { MOST_IN_A_RANGE } from '../../../../scans/capture/typed-range.ts';
import type { Define } from '../../command.ts';
import { shellTimeLeftMs } from '../../shell-time.ts';
import { stopSignal } from '../../stop-signal.ts';

export default ((command, run) =>
  command
    .description("save scans from an archive's viewer in the agent's browser, each with a view to read")
    .argument('[task]', 'the task that needs it, such as T1')
    .requiredOption(
      '--image <numbers...>',
      `its number in the book, such as 40 or 9a; or up to ${MOST_IN_A_RANGE}, such as 40-45,9a`,
    )
    .option(
      '--at <url>',
      "the address that shows it, or for a range the viewer to turn (default: turn the book's viewer)",
    )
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
    .action((first, { to, image, ...options }) =>
      run(async (context) => {
        // A task that stands after the numbers is read as one of them.
        const task =
          first ??
          (to === undefined && image.length > 1 && /^t/i.test(image.at(-1) ?? '') ? image.pop() : undefined);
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
        const typed = { ...options, image: image.join(' ') };
        const caller = {
          ...context,
          signal: stopSignal(),
          timeLeftMs: () => shellTimeLeftMs(context.env),
        };
        const series =
          task === undefined
            ? await saveIntoFolder(caller, { ...typed, to: to ?? '' })
            : await saveForTask(caller, { ...typed, task });
        const { research } = command.optsWithGlobals() as { research?: string };
        return saveReport(series, { ...typed, task, to, research });
      }),
    )) satisfies Define;
