import type { Address } from '../../policy/address.ts';
import { HOUR_MS, limitsFor, nextSlot } from '../../policy/pace.ts';
import { needsPermission, waysOnOffer } from '../../policy/permission.ts';
import type { SiteCard } from '../../protocol/views.ts';
import { refusalsOf } from '../store/activity.ts';
import { recordOf } from '../store/tier-notes.ts';
import { siteStateOf } from './judge.ts';
import { isArchive } from './knowledge.ts';
import type { Scene } from './scene.ts';

const REFUSALS_SHOWN = 5;

/** A site as the human sees it, from what is stored. It fetches nothing and stores nothing. */
export function siteCardOf(scene: Scene, address: Address): SiteCard {
  const { machine } = scene;
  const { standing, permission, tally, pace } = siteStateOf(scene, address);
  const { host, site, permissionSite, tier, browserOnly, decidedBy, forbiddenPaths } = standing;
  const request = { way: 'browser', byPermission: needsPermission(standing), sessionRequests: 0 } as const;
  const limits = limitsFor(standing, request, pace);
  const { paced, hourEnds } = nextSlot(tally, limits);
  const terms = [decidedBy, ...standing.sources].find((source) => source.termsUrl ?? source.quote);

  return {
    host,
    site,
    permissionSite,
    name: standing.entry?.name ?? recordOf(machine, host)?.name ?? null,
    isArchive: isArchive(machine, host),
    tier,
    browserOnly,
    source: decidedBy.kind,
    termsUrl: terms?.termsUrl ?? null,
    quote: terms?.quote ?? null,
    checked: terms?.checked ?? decidedBy.checked ?? null,
    forbiddenPaths,
    permission: permission ?? null,
    waysOnOffer: waysOnOffer(standing),
    paceSeconds: limits.gapMs / 1000,
    perHour: Number.isFinite(limits.perHour) ? limits.perHour : null,
    requestsThisHour: tally.slots.filter((slot) => slot > tally.now - HOUR_MS).length,
    nextSlotInMs: Math.max(paced, hourEnds) - tally.now,
    restsForMs: Math.max(0, (tally.restUntil ?? tally.now) - tally.now),
    refusals: refusalsOf(machine, site, REFUSALS_SHOWN),
  };
}
