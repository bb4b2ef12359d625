import { step, tell } from '../../../policy/advice.ts';
import { usageError } from '../../../protocol/errors.ts';
import { filingJson } from '../../operations/filing-json.ts';
import { wordOf } from '../../research/caller.ts';
import { parseId } from '../../research/ids.ts';
import { optionalAddress } from '../../research/input.ts';
import { addFiles } from '../../scans/intake/add-files.ts';
import { filingReport } from '../filing-report.ts';
import type { CommandList } from './command-list.ts';
import { givenFiles } from './given-files.ts';

const ADD_FORMS = tell`Either: ${step('media.inbox')}, or: ${step('media.add', { recordset: 'B1' }, { files: 'FILE…' })}`;

export const addMediaAdd: CommandList = (media, { run, offer }) => {
  const add = media
    .command('add')
    .description('file scans that were saved by hand')
    .argument('[files...]', 'images, PDFs or folders of them; they are copied and stay where they are')
    .option('--recordset <book>', 'the book that the files belong to')
    .option('--image <numbers>', "their numbers, in order (default: each file's name)")
    .option('--replace', 'take the place of an image of that number, which is kept')
    .option('--at <url>', 'the page that shows the image, for its citation')
    .option('--inbox', 'take in what lies in the folders of the waiting tasks, and in Downloads')
    .option('--waiting', 'the same as --inbox');
  const takeInbox = offer(add, () => import('../../operations/take-inbox.ts'), { inbox: true });
  add.action((typed, { recordset, image, replace, at, inbox, waiting }) =>
    run(async (caller) => {
      const research = caller.research();
      if (inbox ?? waiting) {
        if (typed.length > 0 || (recordset ?? image ?? replace ?? at) !== undefined) {
          throw usageError('The inbox is taken in whole, with no files or other options.', ADD_FORMS);
        }
        return filingReport(await takeInbox(caller, {}));
      }
      if (typed.length === 0 || recordset === undefined)
        throw usageError('Say which files go into which book.', ADD_FORMS);
      const url = optionalAddress(at);
      const addition = {
        book: parseId('B', recordset),
        files: givenFiles(caller.cwd, typed, image),
        givenBy: wordOf(caller),
        replace: replace ?? false,
        source: { way: 'file', ...(url === null ? {} : { url }) } as const,
      };
      const onProgress = (done: number, total: number): void =>
        caller.progress(`Checking ${done} of ${total} files…`);
      return filingReport(filingJson(research, await addFiles(research, addition, onProgress)));
    }),
  );
};
