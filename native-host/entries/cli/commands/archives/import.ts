import { addOwnArchives } from '../../../../operations/consent/own-archives.ts';
import { entriesInFile } from '../../archive-file.ts';
import type { Define } from '../../command.ts';

export default ((command, run) =>
  command
    .description('add the archives of a JSON file, all or none; only the human can loosen a rule by it')
    .argument('<file>', 'entries as in the shipped list: [{"host": "archive.example", "tier": "manual"}]')
    .action((file) =>
      run(async (context) => {
        const entries = await entriesInFile(file);
        await addOwnArchives(context, entries);
        const hosts = entries.map(({ host }) => host);
        return {
          json: { added: hosts },
          lines: [`Entries taken: ${hosts.length}. To see them: strom archives --own`],
        };
      }),
    )) satisfies Define;
