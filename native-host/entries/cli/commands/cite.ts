import { Option } from '@commander-js/extra-typings';
import { LANGUAGES } from '../../../../protocol/language.ts';
import { citationOf } from '../../../research/citation.ts';
import { getImage } from '../../../research/images.ts';
import { typedImage } from '../../../research/input.ts';
import type { Define } from '../command.ts';

export default ((command, run) =>
  command
    .description('give the citation of an image')
    .argument('<image>', 'such as B1:57')
    .addOption(new Option('--language <language>', 'of its few words').choices(LANGUAGES))
    .action((typed, { language }) =>
      run((context) => {
        const research = context.research();
        const { book, number } = typedImage(typed);
        const citation = citationOf(research, getImage(research, book, number), language);
        return { json: citation, lines: [citation.text] };
      }),
    )) satisfies Define;
