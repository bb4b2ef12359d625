import { Option } from '@commander-js/extra-typings';
import { step, tell } from '../../../../policy/advice.ts';
import { TIERS } from '../../../../policy/tier.ts';
import { excerpt } from '../../../../policy/words.ts';
import { StromError } from '../../../../protocol/errors.ts';
import { archiveOverview } from '../../../admission/archive-overview.ts';
import { hasWords, isName } from '../../../admission/archive-search.ts';
import type { CommandList } from '../command-list.ts';
import { limitOption, secondsOption } from '../option-parsers.ts';
import { siteLines, tierWords } from '../site-lines.ts';
import { table } from '../table.ts';

const MORE = tell`One in full: ${step('archives.show', {}, { host: 'HOST' })}. To choose and give a permission: ${step('archives.list', { menu: true })}`;

export default ((archives, { run, perform, offer }) => {
  const list = archives
    .description('list the archives with their rules and permissions, or show one')
    .argument('[host...]', "an archive's host name, any address on it, or words of its name")
    .option('--own', 'only the entries that you added')
    .option('--menu', 'choose an archive and give a permission, step by step');
  const show = offer(list, () => import('../../../operations/archives/show-site.ts'));
  list.action((words, options) =>
    run(async (caller, terminal) => {
      const host = words.length > 0 ? words.join(' ') : undefined;
      if (options.menu) return (await import('../archive-menu.ts')).archiveMenu(caller, terminal, host);
      if (host !== undefined && !isName(host)) {
        const card = await show(caller, { host });
        return { json: card, lines: siteLines(card) };
      }
      const rows = archiveOverview(caller.requester()).filter(
        (row) => (row.own || !options.own) && hasWords(row, host ?? ''),
      );
      if (host !== undefined && rows.length === 0) {
        const hint = tell`Give its address instead, or look through them all: ${step('archives.list')}`;
        throw new StromError('not-found', `No archive has "${excerpt(host, 80)}" in its name.`, hint);
      }
      const cells = rows.map((row) => [row.host, tierWords(row), row.permission?.way ?? '-', row.name ?? '']);
      const lines = [...table([['HOST', 'TIER', 'PERMISSION', 'ARCHIVE'], ...cells]), '', MORE];
      return {
        json: rows,
        lines:
          rows.length > 0
            ? lines
            : [tell`You have added none. To add one: ${step('archives.add', {}, { host: 'HOST' })}`],
      };
    }),
  );

  perform(
    archives
      .command('add')
      .description('add an archive of your own, or add to the rules of one; only the human can loosen them')
      .argument('<host>', 'its host name; the entry covers the names under it too')
      .option('--name <name>', 'what it is called')
      .addOption(new Option('--tier <tier>', 'how far its terms let an agent go').choices(TIERS))
      .option('--browser-only', 'it admits only a browser')
      .option('--pace <seconds>', 'the least gap between two requests', secondsOption)
      .option('--per-hour <n>', 'the most requests an hour', limitOption)
      .option(
        '--forbid <pattern...>',
        'paths closed to everything automatic, as in robots.txt: /census/ /*?page=',
      )
      .option('--images-from <host...>', 'the servers of its images')
      .option('--terms <url>', 'the address of its terms')
      .option('--quote <text>', 'the deciding words of its terms'),
    () => import('../../../operations/archives/add-archive.ts'),
    siteLines,
  );

  perform(
    archives
      .command('import')
      .description('add the archives of a JSON file, all or none; only the human can loosen a rule by it')
      .argument('<file>', 'entries as in the shipped list: [{"host": "archive.example", "tier": "manual"}]'),
    () => import('../../../operations/archives/import-archives.ts'),
    ({ added }) => [
      tell`Entries taken: ${added.length}. To see them: ${step('archives.list', { own: true })}`,
    ],
  );

  perform(
    archives.command('remove').description('remove an entry of your own (the human only)').argument('<host>'),
    () => import('../../../operations/archives/remove-archive.ts'),
    ({ removed }) => [`Your entry for ${removed} is removed.`],
  );
}) satisfies CommandList;
