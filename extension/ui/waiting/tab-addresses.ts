import type { DownloadFacts } from '../../../protocol/waiting-methods.ts';
import { browser } from '../../platform/browser.ts';

/** A download that begins this soon after its tab was turned may have been asked for before. */
const JUST_TURNED_MS = 3000;

interface TabAddresses {
  inFront(): Promise<Pick<DownloadFacts, 'pageUrl' | 'earlierUrl'>>;
  stop(): void;
}

/** Follows the addresses of the tabs, as the browser tells them to any extension. It does not enter a page. */
export function followTabAddresses(): TabAddresses {
  const tabs = new Map<number, { url: string; earlierUrl: string; since: number }>();
  const onUpdated = (id: number, { url }: { url?: string }): void => {
    const earlierUrl = tabs.get(id)?.url ?? '';
    if (url !== undefined && url !== earlierUrl) tabs.set(id, { url, earlierUrl, since: performance.now() });
  };
  const onRemoved = (id: number): void => void tabs.delete(id);
  browser.tabs.onUpdated.addListener(onUpdated);
  browser.tabs.onRemoved.addListener(onRemoved);
  void browser.tabs.query({}).then((open) => {
    for (const { id, url = '' } of open)
      if (id !== undefined && !tabs.has(id)) tabs.set(id, { url, earlierUrl: '', since: 0 });
  });

  return {
    async inFront() {
      const [tab] = await browser.tabs.query({ active: true, lastFocusedWindow: true });
      const pageUrl = tab?.url ?? '';
      const known = tabs.get(tab?.id ?? -1);
      if (known && known.url !== pageUrl) return { pageUrl, earlierUrl: known.url };
      return {
        pageUrl,
        earlierUrl: known && performance.now() - known.since < JUST_TURNED_MS ? known.earlierUrl : '',
      };
    },
    stop() {
      browser.tabs.onUpdated.removeListener(onUpdated);
      browser.tabs.onRemoved.removeListener(onRemoved);
    },
  };
}
