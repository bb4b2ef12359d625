import { isAgentsDownload, isNamedLikeImage } from '../../../policy/scan-name.ts';
import type { DownloadFacts } from '../../../protocol/waiting-methods.ts';
import { browser } from '../../platform/browser.ts';
import { hostOf, isAmong } from './sites.ts';

/** The session's storage outlasts this page and the worker, and ends with the browser. */
const KEY_PREFIX = 'download.';

type Origin = Omit<DownloadFacts, 'name'>;

/** An image that the human has downloaded from an archive on which a task waits. */
export interface Download {
  id: number;
  path: string;
  facts: DownloadFacts;
}

/** Queues a download that has just begun, if it is from one of the sites. Of any other, nothing is kept. */
export async function enqueue(
  { id, url, finalUrl, referrer }: chrome.downloads.DownloadItem,
  tab: Pick<Origin, 'pageUrl' | 'earlierUrl'>,
  sites: readonly string[],
): Promise<void> {
  const ifOurs = (address: string): string => (isAmong(sites, address) ? address : '');
  const senders = [url, finalUrl, referrer].filter(hostOf);
  const origin: Origin = {
    from: senders.filter(ifOurs),
    referrer: ifOurs(referrer),
    pageUrl: ifOurs(tab.pageUrl),
    earlierUrl: ifOurs(tab.earlierUrl),
  };
  // A picture that a page made itself has no sender, and goes by the tab.
  const isOurs = senders.length > 0 ? origin.from.length > 0 : origin.pageUrl !== '';
  if (isOurs) await browser.storage.session.set({ [KEY_PREFIX + String(id)]: origin });
}

export function dequeue(id: number): Promise<void> {
  return browser.storage.session.remove(KEY_PREFIX + String(id));
}

export function concernsQueue(changes: object): boolean {
  return Object.keys(changes).some((key) => key.startsWith(KEY_PREFIX));
}

async function ifComplete(id: number, origin: Origin): Promise<Download[]> {
  const [item] = await browser.downloads.search({ id });
  // One that was interrupted may be resumed.
  if (item && item.state !== 'complete') return [];
  const name = item?.filename.split(/[/\\]/).pop() ?? '';
  const isImage = item && (/^image\/|\/pdf$/.test(item.mime) || isNamedLikeImage(name));
  if (isImage && !isAgentsDownload(name)) return [{ id, path: item.filename, facts: { ...origin, name } }];
  await dequeue(id);
  return [];
}

/** The downloads that are complete and not yet answered, the oldest first. */
export async function queuedDownloads(): Promise<Download[]> {
  const stored = Object.entries(await browser.storage.session.get<Record<string, Origin>>(null));
  const downloads = await Promise.all(
    stored
      .filter(([key]) => key.startsWith(KEY_PREFIX))
      .map(([key, origin]) => ifComplete(Number(key.slice(KEY_PREFIX.length)), origin)),
  );
  return downloads.flat().sort((one, other) => one.id - other.id);
}
