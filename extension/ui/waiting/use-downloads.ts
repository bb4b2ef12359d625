import { useEffect, useState } from 'preact/hooks';
import { isNamedLikeImage } from '../../../policy/scan-name.ts';
import type { Proposal } from '../../../protocol/waiting-methods.ts';
import { callHost } from '../base/host.ts';

/** A picture that a page makes itself is an address of megabytes. */
const LONGEST_ADDRESS = 8000;

/** An image that the human has downloaded from an archive on which a task waits. */
export interface Download {
  id: number;
  path: string;
  name: string;
  from: string[];
  /** What the tab showed as the download began. The human may have paged on by its end. */
  pageUrl: string;
}

export function proposalsFor({ from, pageUrl }: Download): Promise<Proposal[]> {
  return callHost('waiting.download.propose', { from, pageUrl });
}

async function completed(id: number, pageUrl: string): Promise<Download | undefined> {
  const [item] = await chrome.downloads.search({ id });
  const name = item?.filename.split(/[/\\]/).pop() ?? '';
  // What the agent saves goes its own way.
  if (item?.state !== 'complete' || item.byExtensionId === chrome.runtime.id || /^strom-T\d+-/.test(name))
    return undefined;
  if (!/^image\/|\/pdf$/.test(item.mime) && !isNamedLikeImage(name)) return undefined;
  const from = [item.url, item.finalUrl, item.referrer].filter(
    (url) => url !== '' && url.length < LONGEST_ADDRESS,
  );
  const download = { id, path: item.filename, name, from, pageUrl };
  return (await proposalsFor(download)).length > 0 ? download : undefined;
}

/** Downloads are looked at only while this page is open. The oldest comes first. */
export function useDownloads(): [Download[], (id: number) => void] {
  const [downloads, setDownloads] = useState<Download[]>([]);
  useEffect(() => {
    const pages = new Map<number, Promise<string>>();
    function finish(id: number): void {
      const page = pages.get(id);
      pages.delete(id);
      page
        ?.then((pageUrl) => completed(id, pageUrl))
        .then(
          (download) =>
            download &&
            setDownloads((earlier) => [...earlier, download].sort((one, other) => one.id - other.id)),
        )
        // With the host away there is nothing to offer, and the file is still in Downloads.
        .catch(() => undefined);
    }
    const onCreated = ({ id, state }: chrome.downloads.DownloadItem): void => {
      // As the browser starts, it tells of its old downloads too.
      if (state !== 'in_progress') return;
      pages.set(
        id,
        chrome.tabs.query({ active: true, lastFocusedWindow: true }).then(([tab]) => tab?.url ?? ''),
      );
    };
    const onChanged = ({ id, state }: chrome.downloads.DownloadDelta): void => {
      if (state?.current === 'complete') finish(id);
    };
    chrome.downloads.onCreated.addListener(onCreated);
    chrome.downloads.onChanged.addListener(onChanged);
    return () => {
      chrome.downloads.onCreated.removeListener(onCreated);
      chrome.downloads.onChanged.removeListener(onChanged);
    };
  }, []);
  return [downloads, (id) => setDownloads((earlier) => earlier.filter((download) => download.id !== id))];
}
