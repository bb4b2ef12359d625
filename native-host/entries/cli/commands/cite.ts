import { Option } from '@commander-js/extra-typings';
import { LANGUAGES } from '../../../../protocol/language.ts';
import type { CommandList } from '../command-list.ts';

export default ((command, { perform }) => {
  perform(
    command
      .description('give the citation of an image')
      .argument('<image>', 'such as B1:57')
      .addOption(new Option('--language <language>', 'of its few words').choices(LANGUAGES)),
    () => import('../../../operations/cite-image.ts'),
    ({ text }) => [text],
  );
}) satisfies CommandList;
