import type { Define } from '../../command.ts';
import { stopSignal } from '../../stop-signal.ts';

export default ((command, run) =>
  command
    .description("download a task's images from an archive that allows it, at its pace")
    .argument('<task>', 'such as T1')
    .option(
      '--images <images...>',
      'a book and its numbers, such as B1:40-45 (default: those that the task waits for)',
    )
    .requiredOption(
      '--from <source>',
      'an address with {n} for the number, a IIIF manifest, or a file of addresses',
    )
    .action((task, options) =>
      run(async (context) => {
        const { orderOf } = await import('../../../../scans/download/order.ts');
        const { downloadImages } = await import('../../../../scans/download/downloader.ts');
        const { downloadReport } = await import('../../download-report.ts');
        // The first signal lets the image on its way be filed.
        const caller = { ...context, signal: stopSignal() };
        const order = orderOf(caller.research(), task, options.images?.join(' '));
        return downloadReport(caller.research(), await downloadImages(caller, order, options.from));
      }),
    )) satisfies Define;
