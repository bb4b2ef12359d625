import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { Option } from '@commander-js/extra-typings';
import { usageError } from '../../../../../protocol/errors.ts';
import { pageOrder } from '../../../../../protocol/waiting-methods.ts';
import { addFiles } from '../../../../scans/intake/add-files.ts';
import type { GivenFile } from '../../../../scans/intake/add-files.ts';
import { filesIn } from '../../../../scans/intake/folder.ts';
import { takeInbox } from '../../../../scans/intake/inbox.ts';
import { filePageOrder } from '../../../../scans/intake/page-order.ts';
import { filingReport } from '../../filing-report.ts';
import { parseId } from '../../../../research/ids.ts';
import { numbersInOrder, optionalAddress } from '../../../../research/input.ts';
import type { Define } from '../../command.ts';

const FORMS = 'Either: strom media add --inbox --waiting, or: strom media add FILE… --recordset B1';

/** A folder stands for its files, since not every shell expands `*`. */
function pathsOf(typed: string): string[] {
  const path = resolve(typed);
  if (!existsSync(path) || !statSync(path).isDirectory()) return [path];
  const files = filesIn(realpathSync(path)).filter((file) => !file.stats.isDirectory());
  if (files.length > 0) return files.map((file) => file.path);
  throw usageError(`There are no files in ${path}.`, 'Name the folder that holds the images themselves.');
}

function givenFiles(typed: string[], image: string | undefined): GivenFile[] {
  const paths = typed.flatMap(pathsOf);
  const numbers = image === undefined ? [] : numbersInOrder(image);
  if (paths.length > 1 && image !== undefined && numbers.length !== paths.length) {
    const hint = 'Give one number for each file, such as --image 40-42, or name the files by their numbers.';
    throw usageError(`There are ${paths.length} files, but --image names ${numbers.length}.`, hint);
  }
  return paths.map((path, index) => ({
    path,
    name: basename(path),
    numbers: paths.length > 1 ? numbers.slice(index, index + 1) : numbers,
  }));
}

export default ((command, run) =>
  command
    .description('file scans that were saved by hand')
    .argument('[files...]', 'images, PDFs or folders of them; they are copied and stay where they are')
    .option('--recordset <book>', 'the book that the files belong to')
    .option('--image <numbers>', "their numbers, in order (default: each file's name)")
    .option('--replace', 'take the place of an image of that number, which is kept')
    .option('--at <url>', 'the page that shows the image, for its citation')
    .option('--inbox', 'take in what lies in the folders of the waiting tasks, and in Downloads')
    .option('--waiting', 'the same as --inbox')
    .addOption(new Option('--from-page', "read a page's order on stdin").hideHelp())
    .action((typed, { recordset, image, replace, at, inbox, waiting, fromPage }) =>
      run(async (context) => {
        const research = context.research();
        const onProgress = (done: number, total: number): void =>
          context.progress(`Checking ${done} of ${total} files…`);
        if (fromPage) {
          return filingReport(
            research,
            await filePageOrder(research, pageOrder.parse(JSON.parse(await text(process.stdin)))),
          );
        }
        if (inbox ?? waiting) {
          if (typed.length > 0 || (recordset ?? image ?? replace ?? at) !== undefined) {
            throw usageError('The inbox is taken in whole, with no files or other options.', FORMS);
          }
          return filingReport(research, await takeInbox(research, { onProgress }));
        }
        if (typed.length === 0 || recordset === undefined)
          throw usageError('Say which files go into which book.', FORMS);
        const url = optionalAddress(at);
        const addition = {
          book: parseId('B', recordset),
          files: givenFiles(typed, image),
          replace: replace ?? false,
          source: { way: 'file', ...(url === null ? {} : { url }) } as const,
        };
        return filingReport(research, await addFiles(research, addition, onProgress));
      }),
    )) satisfies Define;
