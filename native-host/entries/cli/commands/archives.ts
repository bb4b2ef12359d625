import { archiveOverview } from '../../../admission/archive-overview.ts';
import { siteCardOf } from '../../../admission/site-card.ts';
import { typedAddress } from '../../../research/input.ts';
import type { Define } from '../command.ts';
import { table } from '../output.ts';
import { siteLines, tierWords } from '../site-lines.ts';

const MORE = 'One in full: strom archives HOST. To choose and give a permission: strom archives --menu';

export default ((command, run) =>
  command
    .description('list the archives with their rules and permissions, or show one')
    .argument('[host]', "an archive's host name or any address on it")
    .option('--own', 'only the entries that you added')
    .option('--menu', 'choose an archive and give a permission, step by step')
    .action((host, options) =>
      run(async (context) => {
        const address = host === undefined ? undefined : typedAddress(host);
        if (options.menu) return (await import('../archive-menu.ts')).archiveMenu(context, address);
        if (address) {
          const card = siteCardOf(context.requester(), address);
          return { json: card, lines: siteLines(card) };
        }
        const rows = archiveOverview(context.requester()).filter((row) => row.own || !options.own);
        const cells = rows.map((row) => [
          row.host,
          tierWords(row),
          row.permission?.way ?? '-',
          row.name ?? '',
        ]);
        const lines = [...table([['HOST', 'TIER', 'PERMISSION', 'ARCHIVE'], ...cells]), '', MORE];
        return {
          json: rows,
          lines: rows.length > 0 ? lines : ['You have added none. To add one: strom archives add HOST'],
        };
      }),
    )) satisfies Define;
