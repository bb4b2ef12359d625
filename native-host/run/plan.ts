import { parseAddress } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import { imagesOpenToBrowser, needsPermission, nothingOpens } from '../../policy/permission.ts';
import type { SiteProfile } from '../../policy/site-profile.ts';
import { profileAt } from '../admission/knowledge.ts';
import type { Requester } from '../admission/requester.ts';
import { addressesOf, getBook } from '../research/books.ts';
import type { Research } from '../research/research.ts';
import { sitesOf } from '../research/sites.ts';
import { booksOfTask } from '../research/tasks.ts';
import type { Task } from '../research/tasks.ts';
import { waitOf } from '../research/waits.ts';
import { permissionOf } from '../store/permissions.ts';
import { readSetting } from '../store/settings.ts';

/** How the scans of a site reach the research. */
type ScanRoute = 'downloader' | 'browser' | 'needs-permission' | 'by-hand' | 'closed';

export interface TaskPlan {
  task: Task;
  sites: { profile: SiteProfile; way: ScanRoute }[];
  /** The hosts for which its session gets Chrome. None: it gets no Chrome. */
  chromeHosts: string[];
}

export interface Planning {
  requester: Requester;
  research: Research;
  /** Claude in Chrome is installed. */
  hasChrome: boolean;
}

function isPermitted({ machine }: Requester, profile: SiteProfile): boolean {
  const permission = permissionOf(machine, profile.permissionSite);
  return permission?.way === 'browser' && imagesOpenToBrowser(profile, permission);
}

export function wayOf({ requester, hasChrome }: Planning, profile: SiteProfile): ScanRoute {
  const given = permissionOf(requester.machine, profile.permissionSite)?.way;
  if (profile.tier === 'forbidden') return 'closed';
  if (nothingOpens(profile) || given === 'manual') return 'by-hand';
  if (given === 'browser' && hasChrome) return 'browser';
  if (!needsPermission(profile) || (given === 'slow' && !profile.browserOnly)) return 'downloader';
  return given === 'browser' || (profile.browserOnly && !hasChrome) ? 'by-hand' : 'needs-permission';
}

export function mayGetImages(planning: Planning, address: Address): boolean {
  return ['browser', 'downloader'].includes(wayOf(planning, profileAt(planning.requester, address)));
}

/** The sites of the task's books, and any address in its words. */
function sitesOfTask({ requester, research }: Planning, task: Task): SiteProfile[] {
  const books = new Set([...booksOfTask(research, task.id), waitOf(research, task.id)?.book ?? []].flat());
  const named = task.what.match(/\b(?:https?:\/\/|www\.)[\p{L}\d.-]+/giu) ?? [];
  const addresses = [
    ...[...books].flatMap((book) => addressesOf(research, getBook(research, book)).slice(0, 1)),
    ...named.flatMap((text) => parseAddress(text) ?? []),
  ];
  return [...new Map(addresses.map((each) => [each.host, each])).values()].map((address) =>
    profileAt(requester, address),
  );
}

/** Sites often answer with and without `www.`, and Claude Code is given whole host names. */
function hostsOf(profiles: SiteProfile[]): string[] {
  const bare = profiles.filter((each) => !nothingOpens(each)).map(({ host }) => host.replace(/^www\./, ''));
  return [...new Set(bare.flatMap((host) => [host, `www.${host}`]))];
}

/** The hosts for which `agent.browser` gives a session of this research Chrome, or undefined for no Chrome. */
export function chromeOfResearch(requester: Requester, research: Research): string[] | undefined {
  const sites = sitesOf(requester, research);
  if (readSetting(requester.machine, 'agent.browser') === 'always') return hostsOf(sites);
  const permitted = sites.filter((profile) => isPermitted(requester, profile));
  return permitted.length > 0 ? hostsOf(permitted) : undefined;
}

function chromeOfTask(
  { requester, research, hasChrome }: Planning,
  task: Task,
  sites: SiteProfile[],
): string[] {
  const granted = hasChrome && task.type === 'search' ? chromeOfResearch(requester, research) : undefined;
  if (!granted) return [];
  const known = new Set(sitesOf(requester, research).map(({ site }) => site));
  const own = hostsOf(sites.filter((profile) => !known.has(profile.site) || isPermitted(requester, profile)));
  const wanted = sites.length === 0 || own.length > 0 || sites.some(({ host }) => granted.includes(host));
  return wanted ? [...new Set([...granted, ...own])] : [];
}

export function planOf(planning: Planning, task: Task): TaskPlan {
  const profiles = task.type === 'search' ? sitesOfTask(planning, task) : [];
  const sites = profiles.map((profile) => ({ profile, way: wayOf(planning, profile) }));
  return { task, sites, chromeHosts: chromeOfTask(planning, task, profiles) };
}

/** Such a task stays open when the browser fails. Any other goes on without it. */
export function needsBrowser({ sites, chromeHosts }: TaskPlan): boolean {
  return chromeHosts.length > 0 && sites.some(({ way }) => way === 'browser');
}

const WAY_WORDS: Record<ScanRoute, string> = {
  downloader: 'scans through the downloader',
  browser: 'scans through the browser',
  'needs-permission': 'scans need a permission, or the task will wait for them',
  'by-hand': 'scans are saved by hand, so the task will wait for them',
  closed: 'closed to the agent',
};

export function wayLines({ task, sites }: TaskPlan): string[] {
  if (task.type !== 'search') return [`a ${task.type}: no archive, no browser`];
  if (sites.length === 0) return ['no archive is named yet'];
  return sites.map(({ profile, way }) => `${profile.host}: ${WAY_WORDS[way]}`);
}
