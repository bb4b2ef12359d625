import { browser } from '../../platform/browser.ts';

type PageName = 'research' | 'waiting' | 'activity' | 'options' | 'welcome' | 'consent';

export function pageUrl(name: PageName, query: Record<string, string> = {}): string {
  const url = new URL(browser.runtime.getURL(`extension/ui/${name}.html`));
  url.search = new URLSearchParams(query).toString();
  return url.href;
}
