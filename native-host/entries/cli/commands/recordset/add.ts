import { refreshBrowsers } from '../../../../net/browser-link.ts';
import { bookJson, storeBook, UNDESCRIBED } from '../../../../research/books.ts';
import { typedText } from '../../../../research/input.ts';
import { bookWith, withBookOptions } from '../../book-options.ts';
import type { Define } from '../../command.ts';

export default ((command, run) =>
  withBookOptions(command)
    .description('record a book')
    .argument('<title>', 'its title')
    .action((title, options) =>
      run(async (context) => {
        const book = bookWith({ ...UNDESCRIBED, title: typedText(title, 'title') }, options);
        const json = bookJson(storeBook(context.research(), book));
        await refreshBrowsers(context.machine);
        return { json, lines: [`${json.id} ${json.title}`] };
      }),
    )) satisfies Define;
