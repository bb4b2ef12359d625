import pagesCatalogue from '../../../assets/locales/pages.json';
import catalogue from '../../../assets/locales/toolbar.json';
import { parseAddress } from '../../../policy/address.ts';
import type { Rulebook } from '../../../protocol/guard.ts';
import type { SiteCard } from '../../../protocol/views.ts';
import { browser } from '../../platform/browser.ts';
import type { WorkerParts } from '../../guard/worker-parts.ts';
import { BADGE_MARKS, WAITING_COLOUR } from '../base/badge-marks.ts';
import { textsOf } from '../base/language.ts';
import { webAddressOf } from './tab-handlers.ts';

const t = textsOf({ ...pagesCatalogue, ...catalogue });

interface Badge {
  sign: string;
  colour: string;
  title: string;
}

async function paint({ sign, colour, title }: Badge, tab: { tabId?: number } = {}): Promise<void> {
  await Promise.all([
    browser.action.setBadgeText({ ...tab, text: sign }),
    browser.action.setBadgeBackgroundColor({ ...tab, color: colour }),
    browser.action.setBadgeTextColor({ ...tab, color: '#ffffff' }),
    browser.action.setTitle({ ...tab, title }),
  ]);
}

function tierBadge({ tier, name, host }: SiteCard): Badge {
  return { ...BADGE_MARKS[tier], title: `strom-guard · ${name ?? host}: ${t(`tier.${tier}`)}` };
}

const hostOf = (tab: chrome.tabs.Tab): string | undefined => parseAddress(webAddressOf(tab) ?? '')?.host;

/**
 * Shows the tier on an archive's tab, and elsewhere the count that is given to the function it returns.
 * Chrome clears a tab's own badge with every new page, so it need tell us only of the pages of archives.
 */
export function startBadge({ link, guard }: Pick<WorkerParts, 'link' | 'guard'>): (waiting: number) => void {
  let waiting = 0;
  let rulebook: Rulebook | undefined;
  /** The tabs that have a badge of their own, with the host that it is for. */
  const marked = new Map<number, string>();

  function commonBadge(): Badge {
    if (guard.rulebook().stopped)
      return {
        sign: 'STOP',
        colour: BADGE_MARKS.forbidden.colour,
        title: `strom-guard · ${t('badge.stopped')}`,
      };
    const { kind } = link.state;
    if (kind !== 'connected' && kind !== 'connecting') {
      return { sign: '…', colour: BADGE_MARKS.forbidden.colour, title: `strom-guard · ${t('badge.broken')}` };
    }
    if (waiting === 0) return { sign: '', colour: WAITING_COLOUR, title: 'strom-guard' };
    const title = `strom-guard · ${t('badge.waiting', { count: waiting })}`;
    return { sign: waiting > 99 ? '99+' : String(waiting), colour: WAITING_COLOUR, title };
  }

  /** The host hears of an archive's name only, and of no other site that the human visits. */
  async function cardOf(tab: chrome.tabs.Tab): Promise<SiteCard | undefined> {
    const address = parseAddress(webAddressOf(tab) ?? '');
    if (!address || link.state.kind !== 'connected' || !guard.ruleAt(address.host)) return undefined;
    // A Stop shows on every tab, and must not wait for a host that is hung.
    if (guard.rulebook().stopped) return undefined;
    const card = await link.call('site.card', { url: address.origin }).catch(() => undefined);
    return card?.isArchive ? card : undefined;
  }

  async function mark(tab: chrome.tabs.Tab): Promise<void> {
    const [tabId, host] = [tab.id, hostOf(tab)];
    if (tabId === undefined) return;
    if (marked.get(tabId) !== host) marked.delete(tabId);
    if (host === undefined || (!guard.ruleAt(host) && !marked.has(tabId))) return;
    const card = await cardOf(tab);
    // The tab may have gone on while we asked.
    if (hostOf(await browser.tabs.get(tabId)) !== host) return;
    marked.set(tabId, host);
    const showsTier = card && link.state.kind === 'connected' && !guard.rulebook().stopped;
    await paint(showsTier ? tierBadge(card) : commonBadge(), { tabId });
  }

  async function repaint(): Promise<void> {
    await guard.ready;
    await paint(commonBadge());
    const tabs = await browser.tabs.query({});
    for (const tabId of marked.keys()) if (!tabs.some(({ id }) => id === tabId)) marked.delete(tabId);
    // A tab may close while we ask.
    await Promise.allSettled(tabs.map(mark));
  }

  function onPage({ tabId, frameId }: { tabId: number; frameId: number }): void {
    if (frameId === 0) browser.tabs.get(tabId).then(mark).catch(console.debug);
  }

  function followRules(): void {
    if (rulebook === guard.rulebook()) return;
    rulebook = guard.rulebook();
    const url = rulebook.sites.map(({ scope }) => ({ hostSuffix: `.${scope.replace(/^www\./, '')}` }));
    for (const event of [browser.webNavigation.onCommitted, browser.webNavigation.onErrorOccurred]) {
      event.removeListener(onPage);
      if (url.length > 0) event.addListener(onPage, { url });
    }
    void repaint();
  }

  link.onState.add(() => void repaint());
  guard.onChange.add(followRules);
  void guard.ready.then(followRules);
  return (count) => {
    if (count === waiting) return;
    waiting = count;
    void repaint();
  };
}
