import { Option } from '@commander-js/extra-typings';
import { parseId } from '../../../research/ids.ts';
import { optionalText, typedImages, typedText } from '../../../research/input.ts';
import { addSearch, SEARCH_RESULTS, searchJson } from '../../../research/searches.ts';
import { searchRow } from '../../../research/task-lines.ts';
import type { Define } from '../../command.ts';
import { table } from '../../output.ts';

export default ((command, run) =>
  command
    .description('record a search, so that nobody asks the archive for the same again')
    .argument('<query>', 'what was sought')
    .addOption(
      new Option('--result <result>', 'what came of it').choices(SEARCH_RESULTS).makeOptionMandatory(),
    )
    .option('--task <task>', 'the task that it was for')
    .option('--images <images>', 'the images that were read, such as B1:140-152')
    .option('--note <text>', 'anything worth knowing next time')
    .action((query, { result, task, images, note }) =>
      run((context) => {
        const search = addSearch(context.research(), {
          query: typedText(query, 'query'),
          result,
          task: task === undefined ? null : parseId('T', task),
          ...(images === undefined ? { book: null, numbers: [] } : typedImages(images)),
          note: optionalText(note, 'note'),
        });
        const json = searchJson(search);
        return { json, lines: table([searchRow(json)]) };
      }),
    )) satisfies Define;
