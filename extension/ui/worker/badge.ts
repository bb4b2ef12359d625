import pagesCatalogue from '../../../assets/locales/pages.json';
import catalogue from '../../../assets/locales/toolbar.json';
import { parseAddress } from '../../../policy/address.ts';
import type { SiteCard } from '../../../protocol/views.ts';
import type { WorkerParts } from '../../worker-parts.ts';
import { BADGE_MARKS, WAITING_COLOUR } from '../badge-marks.ts';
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
    chrome.action.setBadgeText({ ...tab, text: sign }),
    chrome.action.setBadgeBackgroundColor({ ...tab, color: colour }),
    chrome.action.setBadgeTextColor({ ...tab, color: '#ffffff' }),
    chrome.action.setTitle({ ...tab, title }),
  ]);
}

function tierBadge({ tier, name, host }: SiteCard): Badge {
  return { ...BADGE_MARKS[tier], title: `strom-guard · ${name ?? host}: ${t(`tier.${tier}`)}` };
}

/** Shows the tier on an archive's tab, and elsewhere the count that is given to the function it returns. */
export function startBadge({ link, guard }: Pick<WorkerParts, 'link' | 'guard'>): (waiting: number) => void {
  let waiting = 0;
  let round = 0;

  function commonBadge(): Badge {
    const { kind } = link.state;
    if (kind !== 'connected' && kind !== 'connecting') {
      return { sign: '…', colour: BADGE_MARKS.forbidden.colour, title: `strom-guard · ${t('badge.broken')}` };
    }
    if (waiting === 0) return { sign: '', colour: WAITING_COLOUR, title: 'strom-guard' };
    const title = `strom-guard · ${t('badge.waiting', { count: waiting })}`;
    return { sign: waiting > 99 ? '99+' : String(waiting), colour: WAITING_COLOUR, title };
  }

  /** The host hears of an archive's name only, and of no other site that the human visits. */
  async function badgeOf(tab: chrome.tabs.Tab): Promise<Badge> {
    const address = parseAddress(webAddressOf(tab) ?? '');
    if (!address || link.state.kind !== 'connected' || !guard.ruleAt(address.host)) return commonBadge();
    const card = await link.call('site.card', { url: address.origin });
    return card.isArchive ? tierBadge(card) : commonBadge();
  }

  async function repaint(): Promise<void> {
    const mine = ++round;
    await Promise.all([guard.ready, paint(commonBadge())]);
    const shown = await chrome.tabs.query({ active: true });
    // A tab may close, or the host go down, while we ask. Either brings another round.
    await Promise.allSettled(
      shown.map(async (tab) => {
        const badge = await badgeOf(tab);
        if (mine === round) await paint(badge, { tabId: tab.id });
      }),
    );
  }

  const update = (): void => void repaint();
  link.onState.add(update);
  guard.onChange.add(update);
  chrome.tabs.onActivated.addListener(update);
  // Chrome clears a tab's badge with every new page, also one of the same address.
  // On any other site that leaves the common badge, so the human's pages there cost no work.
  chrome.tabs.onUpdated.addListener((_id, { url, status }, tab) => {
    const host = tab.active && (url ?? status) ? parseAddress(webAddressOf(tab) ?? '')?.host : undefined;
    if (host !== undefined) void guard.ready.then(() => guard.ruleAt(host) && update());
  });
  return (count) => {
    waiting = count;
    update();
  };
}
