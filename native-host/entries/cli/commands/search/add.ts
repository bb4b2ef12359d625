import { Option } from '@commander-js/extra-typings';
import { SEARCH_RESULTS } from '../../../../research/searches.ts';
import { searchRow } from '../../../../research/task-lines.ts';
import type { Define } from '../../command.ts';
import { table } from '../../output.ts';
import { enterSearch } from '../../task-entries.ts';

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
    .action((query, options) =>
      run((context) => {
        const json = enterSearch(context, { ...options, query });
        return { json, lines: table([searchRow(json)]) };
      }),
    )) satisfies Define;
