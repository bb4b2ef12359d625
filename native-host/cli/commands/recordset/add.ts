import { refreshBrowsers } from '../../../bridge/browser-link.ts';
import { bookJson, storeBook } from '../../../research/books.ts';
import { typedText } from '../../../research/input.ts';
import { bookWith, withBookOptions } from '../../book-options.ts';
import type { Define } from '../../command.ts';

const BLANK = {
  archive: null,
  url: null,
  callNumber: null,
  place: null,
  years: null,
  count: null,
  offset: 0,
};

export default ((command, run) =>
  withBookOptions(command)
    .description('record a book')
    .argument('<title>', 'its title')
    .action((title, options) =>
      run(async (context) => {
        const book = bookWith({ ...BLANK, title: typedText(title, 'title') }, options);
        const json = bookJson(storeBook(context.research(), book));
        await refreshBrowsers(context.machine);
        return { json, lines: [`${json.id} ${json.title}`] };
      }),
    )) satisfies Define;
