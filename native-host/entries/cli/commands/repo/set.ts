import { Option } from '@commander-js/extra-typings';
import { TIERS } from '../../../../../policy/tier.ts';
import { getArchive } from '../../../../research/archives.ts';
import { listBooks } from '../../../../research/books.ts';
import { parseId } from '../../../../research/ids.ts';
import { listImages } from '../../../../research/images.ts';
import { optionalAddress, typedAddress, typedText, wholeAddress } from '../../../../research/input.ts';
import { rewriteSidecars } from '../../../../research/sidecar.ts';
import { storeArchiveRecord } from '../../archive-record.ts';
import type { Define } from '../../command.ts';

export default ((command, run) =>
  command
    .description('change the record of an archive')
    .argument('<id>', 'such as R1')
    .option('--name <name>', "the archive's name")
    .option('--url <url>', 'its website')
    .addOption(new Option('--automation <tier>', 'what its terms say of automatic use').choices(TIERS))
    .option('--terms <url>', 'the page of its terms')
    .action((id, { name, url, automation, terms }) =>
      run(async (context) => {
        const research = context.research();
        const before = getArchive(research, parseId('R', id));
        const after = {
          id: before.id,
          name: name === undefined ? before.name : typedText(name, 'name'),
          url: url === undefined ? before.url : wholeAddress(typedAddress(url)),
          automation: automation ?? before.automation,
          termsUrl: terms === undefined ? before.termsUrl : optionalAddress(terms),
        };
        const output = await storeArchiveRecord(context, after, automation === 'allowed');
        const renamed =
          after.name === before.name ? [] : listBooks(research).filter((book) => book.archive === after.id);
        for (const book of renamed) rewriteSidecars(research, listImages(research, book.id));
        return output;
      }),
    )) satisfies Define;
