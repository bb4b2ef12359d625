import { parseAddress } from '../../../policy/address.ts';
import { step } from '../../../policy/advice.ts';
import type { ArchiveEntry } from '../../../policy/archive-entry.ts';
import { termsOf } from '../../../policy/archive-list.ts';
import { looseningFields, neutralTier, opensAsTerms } from '../../../policy/own-entry.ts';
import { isStricter } from '../../../policy/tier.ts';
import { profileAt, siteAt } from '../../admission/knowledge.ts';
import type { Requester } from '../../admission/requester.ts';
import { ownArchiveAt, SHIPPED_LIST, storeOwnArchive } from '../../store/archive-list.ts';
import type { Machine } from '../../store/machine.ts';
import type { Withheld } from './withheld.ts';

function union(one: string[] = [], other: string[] = []): string[] | undefined {
  const both = [...new Set([...one, ...other])];
  return both.length > 0 ? both : undefined;
}

function slowerPace(one: ArchiveEntry['pace'], other: ArchiveEntry['pace']): ArchiveEntry['pace'] {
  if (!one || !other) return one ?? other;
  const perHour = Math.min(one.perHour ?? Infinity, other.perHour ?? Infinity);
  return {
    seconds: Math.max(one.seconds ?? 0, other.seconds ?? 0) || undefined,
    perHour: perHour === Infinity ? undefined : perHour,
  };
}

/** This computer has no permission, limit, rest or request that a link between these hosts could shift. */
function areUntouched(machine: Machine, hosts: string[]): boolean {
  const tables = ['permissions', 'site_limits', 'rests', 'client_refusals', 'ledger'];
  const sites = hosts.flatMap((host) => [host, siteAt(machine, host)]);
  return !sites.some((site) =>
    tables.some((table) => machine.db.get(`SELECT 1 FROM ${table} WHERE site = ? LIMIT 1`, site)),
  );
}

/** The carried entry, with every field at least as strict as this computer has it. */
function stricterOf(requester: Requester, carried: ArchiveEntry): ArchiveEntry {
  const { machine } = requester;
  const { host, sameSiteAs, imagesFrom = [] } = carried;
  const here = ownArchiveAt(machine, host);
  const termsWouldOpen = termsOf(carried)
    .flatMap((url) => parseAddress(url) ?? [])
    .some((page) => opensAsTerms(profileAt(requester, page).tier, carried.tier));
  const loosening = looseningFields(SHIPPED_LIST, here, carried, termsWouldOpen);
  const tier = loosening.includes('tier') ? here?.tier : carried.tier;
  const standing = tier ?? neutralTier(SHIPPED_LIST, host);
  const mayLink = (hosts: string[]): boolean =>
    isStricter(standing, 'restricted') ||
    (standing !== 'allowed' && !here?.automatedUse && areUntouched(machine, [host, ...hosts]));
  return {
    ...carried,
    ...here,
    tier,
    browserOnly: here?.browserOnly ?? carried.browserOnly,
    pace: slowerPace(here?.pace, carried.pace),
    forbiddenPaths: union(here?.forbiddenPaths, carried.forbiddenPaths),
    wholeBook: loosening.includes('wholeBook') ? here?.wholeBook : carried.wholeBook,
    automatedUse: here?.automatedUse,
    terms: here?.terms ?? (loosening.includes('terms') ? undefined : carried.terms),
    sameSiteAs: here?.sameSiteAs ?? (sameSiteAs && mayLink([sameSiteAs]) ? sameSiteAs : undefined),
    imagesFrom: union(here?.imagesFrom, mayLink(imagesFrom) ? imagesFrom : []),
  };
}

/** Adds the user's own archives from a backup, without what would open something here. */
export function mergeArchives(requester: Requester, entries: ArchiveEntry[]): Withheld[] {
  return entries.flatMap((carried) => {
    const merged = stricterOf(requester, carried);
    storeOwnArchive(requester.machine, merged);
    const { host } = carried;
    const left = [
      carried.tier &&
        isStricter(merged.tier ?? neutralTier(SHIPPED_LIST, host), carried.tier) &&
        `the tier ${carried.tier}`,
      carried.automatedUse && !merged.automatedUse && 'that its terms allow automatic use',
      carried.terms && !merged.terms && 'its page of terms',
      carried.sameSiteAs !== undefined &&
        carried.sameSiteAs !== merged.sameSiteAs &&
        `that it is the same site as ${carried.sameSiteAs}`,
      carried.imagesFrom?.some((server) => !merged.imagesFrom?.includes(server)) && 'its image servers',
    ].filter((words) => typeof words === 'string');
    if (left.length === 0) return [];
    const message = `Of your entry for ${host}: ${left.join('; ')}.`;
    const hint =
      left.length === 1 && carried.tier === 'allowed' && merged.tier !== 'allowed'
        ? step('archives.add', { host, tier: 'allowed' })
        : step('help', { command: ['archives', 'add'] });
    return [{ kind: 'archive', subject: host, message, hint }];
  });
}
