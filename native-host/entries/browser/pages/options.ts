import { isAbsolute } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { StromError } from '../../../../protocol/errors.ts';
import type { OPTIONS_METHODS } from '../../../../protocol/options-methods.ts';
import type { Handlers } from '../../../../protocol/rpc.ts';
import type { WebFolder } from '../../../../protocol/web-settings.ts';
import { typedSettingKey } from '../../../operations/consent/change-setting.ts';
import { hasAgentExtension } from '../../../install/agent-extension.ts';
import { researchAdvice } from '../../../install/browser-advice.ts';
import { inResearch, visitResearches } from '../../../research/visits.ts';
import type { Research } from '../../../research/research.ts';
import type { Machine } from '../../../store/machine.ts';
import { readSetting, SETTINGS, writeSetting } from '../../../store/settings.ts';
import { knownResearches } from '../../../store/tier-notes.ts';
import { changeWebAccess, removeWebAccess, requireUnchanged, webSettingsOf } from '../../../web/access.ts';
import { realFolder } from '../../../web/folders.ts';
import {
  freeConnectionId,
  listConnections,
  removeConnection,
  storeConnection,
} from '../../../web/search-connections.ts';
import { archivesFor, saveLimits } from './options-archives.ts';
import type { PageRequester } from './page-scene.ts';

/** Only the human can act on the page, and has just done so. */
const confirmed = (): Promise<void> => Promise.resolve();

async function changeKnown(
  machine: Machine,
  dir: string,
  work: (research: Research) => Promise<void>,
): Promise<null> {
  if (!knownResearches(machine).some((known) => known.dir === dir))
    throw new StromError('no-research', `There is no research in ${dir}.`, 'Reload the page.');
  await inResearch(machine, dir, work);
  return null;
}

function checkedFolders(folders: WebFolder[]): WebFolder[] {
  const checked = folders.map(({ path, mode }) => {
    // "Copy as path" on Windows adds the quotes.
    const typed = path.trim().replace(/^"(.*)"$/, '$1');
    if (isAbsolute(typed)) return { path: realFolder(typed), mode };
    throw new StromError(
      'bad-folder',
      `"${typed}" is not a folder's whole path.`,
      'Give it from the root of the disk.',
    );
  });
  return [...new Map(checked.map((folder) => [folder.path, folder])).values()];
}

function saveSettings(machine: Machine, typed: Record<string, string>): string[] {
  const parsed = Object.entries(typed).map(([name, text]) => {
    const key = typedSettingKey(name);
    return { key, value: SETTINGS[key].parse(text.trim()) };
  });
  const invalid = parsed.filter(({ value }) => value === undefined).map(({ key }) => key);
  if (invalid.length > 0) return invalid;
  machine.db.transaction(() => {
    for (const { key, value = '' } of parsed) writeSetting(machine, key, value);
  });
  return [];
}

export function optionsHandlers(requester: PageRequester): Handlers<typeof OPTIONS_METHODS> {
  const { machine } = requester;
  const saved = async (invalid: string[]): Promise<{ invalid: string[] }> => {
    if (invalid.length === 0) await requester.changed('ledger');
    return { invalid };
  };
  return {
    async 'options.researches'() {
      const { results, problems } = await visitResearches(machine, (research) => ({
        dir: research.dir,
        name: research.name,
        web: webSettingsOf(research),
      }));
      return { researches: results, unreadable: problems.map(({ dir }) => dir) };
    },
    'options.saveWeb': ({ dir, seen, web }) =>
      changeKnown(machine, dir, async (research) => {
        requireUnchanged(research, seen);
        // A list that the agent wrote does not become the human's by being saved untouched.
        const { sites, ...rest } = { ...web, folders: checkedFolders(web.folders) };
        const wish = isDeepStrictEqual(sites, seen.sites) ? rest : { ...rest, sites };
        await changeWebAccess(research, wish, { seemsHuman: true, confirm: confirmed });
      }),
    'options.removeWeb': ({ dir }) =>
      changeKnown(machine, dir, (research) => removeWebAccess(research, confirmed)),

    async 'options.browser'() {
      const installed = await hasAgentExtension(requester);
      const { results } = await visitResearches(machine, async (research) => {
        const { dir, name } = research;
        const advice = await researchAdvice({ ...requester, researchDir: dir }, research, installed);
        return advice ? [{ dir, name, advice: { state: advice.state, sites: advice.sites } }] : [];
      });
      return results.flat();
    },

    'options.connections': () => listConnections(machine),
    'options.saveConnection': ({ key, ...typed }) =>
      storeConnection(
        machine,
        { ...typed, id: typed.id || freeConnectionId(machine, typed.provider) },
        key,
        typed.id !== '',
      ),
    'options.removeConnection'({ id }) {
      removeConnection(machine, id);
      return null;
    },

    'options.archives': ({ query }) => archivesFor(requester, query),
    'options.saveLimits': ({ host, ...typed }) => saved(saveLimits(requester, host, typed)),

    'options.settings': () =>
      Object.fromEntries(
        Object.keys(SETTINGS).map((key) => [key, String(readSetting(machine, typedSettingKey(key)))]),
      ),
    'options.saveSettings': (typed) => saved(saveSettings(machine, typed)),
  };
}
