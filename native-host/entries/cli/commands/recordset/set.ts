import { refreshBrowsers } from '../../../../net/browser-link.ts';
import { bookJson, getBook, storeBook } from '../../../../research/books.ts';
import { parseId } from '../../../../research/ids.ts';
import { listImages } from '../../../../research/images.ts';
import { typedText } from '../../../../research/input.ts';
import { rewriteSidecars } from '../../../../research/sidecar.ts';
import { bookWith, withBookOptions } from '../../book-options.ts';
import type { Define } from '../../command.ts';

export default ((command, run) =>
  withBookOptions(command)
    .description('change the record of a book; an empty value clears its field')
    .argument('<id>', 'such as B1')
    .option('--title <title>', 'its title')
    .action((id, options) =>
      run(async (context) => {
        const research = context.research();
        const book = research.db.transaction(() => {
          const before = getBook(research, parseId('B', id));
          const title = options.title === undefined ? before.title : typedText(options.title, 'title');
          return storeBook(research, bookWith({ ...before, title }, options));
        });
        rewriteSidecars(research, listImages(research, book.id));
        await refreshBrowsers(context.machine);
        const json = bookJson(book);
        return { json, lines: [`${json.id} ${json.title}`] };
      }),
    )) satisfies Define;
