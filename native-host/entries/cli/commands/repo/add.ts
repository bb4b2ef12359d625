import { Option } from '@commander-js/extra-typings';
import { TIERS } from '../../../../../policy/tier.ts';
import { optionalAddress, typedAddress, typedText, wholeAddress } from '../../../../research/input.ts';
import { storeArchiveRecord } from '../../archive-record.ts';
import type { Define } from '../../command.ts';

export default ((command, run) =>
  command
    .description('record an archive that the research works with')
    .argument('<name>', "the archive's name")
    .requiredOption('--url <url>', 'its website')
    .addOption(new Option('--automation <tier>', 'what its terms say of automatic use').choices(TIERS))
    .option('--terms <url>', 'the page of its terms')
    .action((name, { url, automation, terms }) =>
      run((context) => {
        const archive = {
          name: typedText(name, 'name'),
          url: wholeAddress(typedAddress(url)),
          automation: automation ?? null,
          termsUrl: optionalAddress(terms),
        };
        return storeArchiveRecord(context, archive, automation === 'allowed');
      }),
    )) satisfies Define;
