import { isDeepStrictEqual } from 'node:util';
import { step, tell } from '../../policy/advice.ts';
import { NO_WEB, parseAllowList, widens, withoutNewTrust } from '../../policy/web-access.ts';
import type { LineProblem, WebAccess } from '../../policy/web-access.ts';
import { excerpt } from '../../policy/words.ts';
import type { Change } from '../../protocol/consent.ts';
import { StromError, usageError } from '../../protocol/errors.ts';
import { FOLDER_MODES } from '../../protocol/web-settings.ts';
import type { WebFolder, WebSettings } from '../../protocol/web-settings.ts';
import type { Caller } from '../research/caller.ts';
import type { Research } from '../research/research.ts';
import { folderAbove, webFoldersOf } from './folders.ts';
import { getConnection } from './search-connections.ts';

const PROBLEM_WORDS: Record<LineProblem, string> = {
  scheme: 'starts with a scheme such as https://',
  path: 'has a path',
  port: 'has a port',
  wildcard: 'has a * that is not in front of a name',
  'not-a-host': 'is no host name or IPv4 address',
};

export function webSettingsOf(research: Research): WebSettings {
  const { fetch, sites, askFetch, search, askSearch, connection } = research.web;
  return { fetch, sites, askFetch, search, askSearch, connection, folders: webFoldersOf(research) };
}

/** What the human has not seen must not be agreed to, nor written over. */
export function requireUnchanged(research: Research, seen: WebSettings): void {
  if (isDeepStrictEqual(webSettingsOf(research), seen)) return;
  throw new StromError(
    'web-changed',
    'The web access was changed elsewhere meanwhile.',
    tell`Look at it again: ${step('web.config')}`,
  );
}

function checkedSites(sites: WebSettings['sites']): WebSettings['sites'] {
  if (sites === 'all') return sites;
  const list = parseAllowList(sites.join('\n'));
  if (list.problems.length === 0) return list.sites;
  const said = list.problems
    .slice(0, 5)
    .map(({ text, problem }) => `"${excerpt(text, 60)}" ${PROBLEM_WORDS[problem]}`);
  throw usageError(`${said.join('; ')}.`, 'Give hosts only, such as example.com,*.example.org');
}

/** The change in the words of `strom web config`, for the human who is asked about it. */
function flagsOf(before: WebAccess, after: WebAccess): string {
  const onOff = (on: boolean): string => (on ? 'on' : 'off');
  const sites = ({ sites: list, publicOnly = [] }: WebAccess): string => JSON.stringify([list, publicOnly]);
  return [
    after.fetch !== before.fetch && `--fetch ${onOff(after.fetch)}`,
    sites(after) !== sites(before) && `--sites ${[after.sites].flat().join(',')}`,
    after.askFetch !== before.askFetch && `--ask-fetch ${onOff(after.askFetch)}`,
    after.search !== before.search && `--search ${onOff(after.search)}`,
    after.askSearch !== before.askSearch && `--ask-search ${onOff(after.askSearch)}`,
    after.connection !== before.connection && `--connection ${after.connection ?? 'none'}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** The folders that the change makes easier to write to. Without a setting, the human is asked each time. */
function freedFolders(before: WebFolder[], after: WebFolder[]): string[] {
  const strictness = (folders: WebFolder[], path: string, unset: WebFolder['mode']): number =>
    FOLDER_MODES.indexOf(folderAbove(folders, path)?.mode ?? unset);
  const paths = new Set([...before, ...after].map((folder) => folder.path));
  return [...paths].filter((path) => {
    // A folder whose setting is dropped may be one of the research's own, which are free.
    const wasStrict = folderAbove(before, path)?.mode !== 'write';
    return strictness(after, path, wasStrict ? 'write' : 'confirm') < strictness(before, path, 'confirm');
  });
}

/**
 * Applies the wish, all of it or nothing. Whatever widens is confirmed first. A name that the human
 * puts on the list may be an internal service, so that is confirmed too.
 */
export async function changeWebAccess(caller: Caller, wish: Partial<WebSettings>): Promise<void> {
  const research = caller.research();
  const [before, seen] = [research.web, webSettingsOf(research)];
  const { folders = seen.folders, sites, ...switches } = wish;
  if (wish.connection && wish.connection !== before.connection)
    getConnection(research.machine, wish.connection);
  const wished = { ...before, ...switches, ...(sites && { sites: checkedSites(sites), publicOnly: [] }) };
  const narrowed = withoutNewTrust(before, wished);
  const after = caller.presence === 'human' || widens(before, narrowed) ? wished : narrowed;

  const subject = research.name;
  const changes: Change[] = freedFolders(seen.folders, folders).map((value) => ({
    topic: 'webFolder',
    subject,
    value,
  }));
  if (widens(before, after)) changes.unshift({ topic: 'web', subject, value: flagsOf(before, after) });
  if (changes.length > 0) await caller.confirm(changes);
  research.db.transaction(() => {
    requireUnchanged(research, seen);
    research.setMeta('web', after);
    research.setMeta('webFolders', folders);
  });
}

/** The connection itself stays, since other researches may use it. So do the folders and their protection. */
export async function removeWebAccess(caller: Caller): Promise<void> {
  const research = caller.research();
  await caller.confirm([{ topic: 'removeWeb', subject: research.name, value: '' }]);
  research.setMeta('web', NO_WEB);
}
