import { useEffect, useRef, useState } from 'preact/hooks';
import { browser } from '../../platform/browser.ts';
import { concernsQueue, enqueue, queuedDownloads } from './download-queue.ts';
import type { Download } from './download-queue.ts';
import { followTabAddresses } from './tab-addresses.ts';

/** The queue, kept up to date. A download joins it only if it begins while this page is open. */
export function useDownloads(sites: readonly string[]): Download[] {
  const [downloads, setDownloads] = useState<Download[]>([]);
  const latestSites = useRef(sites);
  latestSites.current = sites;
  useEffect(() => {
    const addresses = followTabAddresses();
    let round = 0;
    async function refresh(): Promise<void> {
      const mine = ++round;
      const queued = await queuedDownloads();
      if (mine === round) setDownloads(queued);
    }
    const onCreated = (item: chrome.downloads.DownloadItem): void => {
      // As the browser starts, it tells of its old downloads too.
      if (item.state === 'in_progress')
        void addresses.inFront().then((tab) => enqueue(item, tab, latestSites.current));
    };
    const onChanged = ({ state }: chrome.downloads.DownloadDelta): void => void (state && refresh());
    const onStored = (changes: object): void => void (concernsQueue(changes) && refresh());
    browser.downloads.onCreated.addListener(onCreated);
    browser.downloads.onChanged.addListener(onChanged);
    browser.storage.onChanged.addListener(onStored);
    void refresh();
    return () => {
      addresses.stop();
      browser.downloads.onCreated.removeListener(onCreated);
      browser.downloads.onChanged.removeListener(onChanged);
      browser.storage.onChanged.removeListener(onStored);
    };
  }, []);
  return downloads;
}
