import { dropOwnArchive } from '../../../../operations/consent/own-archives.ts';
import { typedAddress } from '../../../../research/input.ts';
import type { Define } from '../../command.ts';

export default ((command, run) =>
  command
    .description('remove an entry of your own (the human only)')
    .argument('<host>')
    .action((typed) =>
      run(async (context) => {
        const { host } = typedAddress(typed);
        await dropOwnArchive(context, host);
        return { json: { removed: host }, lines: [`Your entry for ${host} is removed.`] };
      }),
    )) satisfies Define;
