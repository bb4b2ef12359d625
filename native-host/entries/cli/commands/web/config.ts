import { Option } from '@commander-js/extra-typings';
import { usageError } from '../../../../../protocol/errors.ts';
import { FOLDER_MODES } from '../../../../../protocol/web-settings.ts';
import type { WebSettings } from '../../../../../protocol/web-settings.ts';
import { checkFolder } from '../../../../platform/given-folder.ts';
import { commaList } from '../../../../store/settings.ts';
import { changeWebAccess, removeWebAccess, webSettingsOf } from '../../../../web/access.ts';
import { realFolder, webFoldersOf } from '../../../../web/folders.ts';
import { findConnection } from '../../../../web/search-connections.ts';
import type { Define } from '../../command.ts';
import { table } from '../../output.ts';

const ON_OFF = ['on', 'off'] as const;

function describe(web: WebSettings, connectionMissing: boolean): string[] {
  const state = (on: boolean, asks: boolean): string => (on ? `on${asks ? ', asks first' : ''}` : 'off');
  return table([
    ['Fetch', state(web.fetch, web.askFetch)],
    ['Sites', web.sites === 'all' ? 'all public sites' : web.sites.join(', ') || 'none'],
    ['Search', state(web.search, web.askSearch)],
    ['Connection', `${web.connection ?? 'none'}${connectionMissing ? ' (missing on this computer)' : ''}`],
    ...web.folders.map(({ path, mode }) => ['Folder', `${path} (${mode})`]),
  ]);
}

export default ((command, run) =>
  command
    .description("show or change the research's web access (only the human widens it)")
    .addOption(new Option('--fetch <switch>', 'fetching pages').choices(ON_OFF))
    .option('--sites <list>', 'all, or hosts such as example.com,*.example.org; "" for none')
    .addOption(new Option('--ask-fetch <switch>', 'ask the human before each fetch').choices(ON_OFF))
    .addOption(new Option('--search <switch>', 'searching the web').choices(ON_OFF))
    .option('--connection <id>', 'the search connection, or none')
    .addOption(new Option('--ask-search <switch>', 'ask the human before each search').choices(ON_OFF))
    .option('--folder <dir>', 'a folder that fetched files may go to')
    .addOption(
      new Option('--mode <mode>', 'of that folder (default: write; none drops it)').choices([
        ...FOLDER_MODES,
        'none',
      ] as const),
    )
    .option('--remove', 'drop the list and the selection, and switch both off')
    .action(({ remove, ...options }) =>
      run(async (context) => {
        const research = context.research();
        const confirm = context.confirm;
        const { sites, connection, folder, mode = 'write' } = options;
        const wish: Partial<WebSettings> = {};
        for (const key of ['fetch', 'askFetch', 'search', 'askSearch'] as const)
          if (options[key]) wish[key] = options[key] === 'on';
        if (sites !== undefined)
          wish.sites = /^\s*all\s*$/i.test(sites) ? 'all' : commaList(sites.replaceAll(';', ','));
        const id = connection?.trim().toLowerCase();
        if (id !== undefined) wish.connection = ['', 'none'].includes(id) ? null : id;
        if (folder) {
          const path = realFolder(folder);
          if (mode === 'write' || mode === 'confirm') checkFolder(path);
          const others = webFoldersOf(research).filter((each) => each.path !== path);
          wish.folders = mode === 'none' ? others : [...others, { path, mode }];
        } else if (options.mode) throw usageError('--mode is the mode of a folder.', 'Add --folder DIR');

        const changes = Object.keys(wish).length > 0;
        if (remove && changes) throw usageError('--remove goes with no other change.', 'Give it alone.');
        if (remove) await removeWebAccess(research, confirm);
        if (changes)
          await changeWebAccess(research, wish, { seemsHuman: context.presence === 'human', confirm });

        const web = webSettingsOf(research);
        const connectionMissing = web.connection !== null && !findConnection(context.machine, web.connection);
        return { json: { ...web, connectionMissing }, lines: describe(web, connectionMissing) };
      }),
    )) satisfies Define;
