import type { Address } from '../../policy/address.ts';
import { HOUR_MS, limitsFor, nextSlot } from '../../policy/pace.ts';
import { needsPermission, waysOnOffer } from '../../policy/permission.ts';
import type { SiteCard } from '../../protocol/views.ts';
import { refusalsOf } from '../store/activity.ts';
import { recordOf } from '../store/research-records.ts';
import { siteStateOf } from './judge.ts';
import { isArchive } from './knowledge.ts';
import type { Requester } from './requester.ts';

const REFUSALS_SHOWN = 5;

/** A site as the human sees it, from what is stored. It fetches nothing and stores nothing. */
export function siteCardOf(requester: Requester, address: Address): SiteCard {
  const { machine } = requester;
  const { profile, permission, tally, pace } = siteStateOf(requester, address);
  const { host, site, permissionSite, tier, browserOnly, decidedBy, forbiddenPaths } = profile;
  const request = { way: 'browser', byPermission: needsPermission(profile), sessionRequests: 0 } as const;
  const limits = limitsFor(profile, request, pace);
  const { paced, hourEnds } = nextSlot(tally, limits);
  const terms = [decidedBy, ...profile.sources].find((source) => source.termsUrl ?? source.quote);

  return {
    host,
    site,
    permissionSite,
    name: profile.entry?.name ?? recordOf(machine, host)?.name ?? null,
    isArchive: isArchive(machine, host),
    tier,
    browserOnly,
    source: decidedBy.kind,
    termsUrl: terms?.termsUrl ?? null,
    quote: terms?.quote ?? null,
    checked: terms?.checked ?? decidedBy.checked ?? null,
    forbiddenPaths,
    permission: permission ?? null,
    waysOnOffer: waysOnOffer(profile),
    paceSeconds: limits.gapMs / 1000,
    perHour: Number.isFinite(limits.perHour) ? limits.perHour : null,
    requestsThisHour: tally.slots.filter((slot) => slot > tally.now - HOUR_MS).length,
    nextSlotInMs: Math.max(paced, hourEnds) - tally.now,
    restsForMs: Math.max(0, (tally.restUntil ?? tally.now) - tally.now),
    refusals: refusalsOf(machine, site, REFUSALS_SHOWN),
  };
}
