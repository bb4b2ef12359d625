import { useEffect, useRef, useState } from 'preact/hooks';
import { isNamedLikeImage } from '../../../policy/scan-name.ts';
import { browser } from '../../platform/browser.ts';
import { hostOf, isAmong } from './sites.ts';

/** An image that the human has downloaded from an archive on which a task waits. */
export interface Download {
  id: number;
  path: string;
  name: string;
  from: string[];
  /** What the tab showed as the download began. The human may have paged on by its end. */
  pageUrl: string;
}

async function completed(
  id: number,
  tabUrl: string,
  sites: readonly string[],
): Promise<Download | undefined> {
  const [item] = await browser.downloads.search({ id });
  const name = item?.filename.split(/[/\\]/).pop() ?? '';
  // What the agent saves goes its own way.
  if (item?.state !== 'complete' || /^strom-T\d+-/.test(name)) return undefined;
  if (!/^image\/|\/pdf$/.test(item.mime) && !isNamedLikeImage(name)) return undefined;
  const senders = [item.url, item.finalUrl, item.referrer].filter(hostOf);
  const from = senders.filter((url) => isAmong(sites, url));
  const pageUrl = isAmong(sites, tabUrl) ? tabUrl : '';
  // A picture that a page made itself has no sender, and goes by the tab.
  const isOurs = senders.length > 0 ? from.length > 0 : pageUrl !== '';
  return isOurs ? { id, path: item.filename, name, from, pageUrl } : undefined;
}

/** Downloads are looked at only while this page is open. The oldest comes first. */
export function useDownloads(sites: readonly string[]): [Download[], (id: number) => void] {
  const [downloads, setDownloads] = useState<Download[]>([]);
  const latestSites = useRef(sites);
  latestSites.current = sites;
  useEffect(() => {
    const pages = new Map<number, Promise<string>>();
    function finish(id: number): void {
      const page = pages.get(id);
      pages.delete(id);
      page
        ?.then((pageUrl) => completed(id, pageUrl, latestSites.current))
        .then(
          (download) =>
            download &&
            setDownloads((earlier) => [...earlier, download].sort((one, other) => one.id - other.id)),
        )
        // A download that has been erased meanwhile needs no offer.
        .catch(() => undefined);
    }
    const onCreated = ({ id, state }: chrome.downloads.DownloadItem): void => {
      // As the browser starts, it tells of its old downloads too.
      if (state !== 'in_progress') return;
      pages.set(
        id,
        browser.tabs.query({ active: true, lastFocusedWindow: true }).then(([tab]) => tab?.url ?? ''),
      );
    };
    const onChanged = ({ id, state }: chrome.downloads.DownloadDelta): void => {
      if (state?.current === 'complete') finish(id);
    };
    browser.downloads.onCreated.addListener(onCreated);
    browser.downloads.onChanged.addListener(onChanged);
    return () => {
      browser.downloads.onCreated.removeListener(onCreated);
      browser.downloads.onChanged.removeListener(onChanged);
    };
  }, []);
  return [downloads, (id) => setDownloads((earlier) => earlier.filter((download) => download.id !== id))];
}
