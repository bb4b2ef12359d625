import type { Address } from '../../policy/address.ts';
import { entriesCovering, entriesServedBy } from '../../policy/archive-list.ts';
import { siteOf, profileOf } from '../../policy/site-profile.ts';
import type { Knowledge, SiteProfile } from '../../policy/site-profile.ts';
import { archiveListOf, SHIPPED_LIST } from '../store/archive-list.ts';
import { storedDomain, storeDomain } from '../store/domains.ts';
import type { Machine } from '../store/machine.ts';
import { hasRefusedClient, restUntil } from '../store/rests.ts';
import { robotsCopies, robotsUnreadable } from '../store/robots-copies.ts';
import { notedSources } from '../store/tiers.ts';
import { recordOf } from '../store/research-records.ts';
import { registrableDomain } from './public-suffix.ts';
import type { Requester } from './requester.ts';

function namesOf(machine: Machine): Omit<Knowledge, 'factsOf'> {
  return {
    list: archiveListOf(machine),
    registrableDomain: (host) => storedDomain(machine, host) ?? registrableDomain(host),
  };
}

/** Spares the next call for an unlisted host the public suffix list, which is slow to load. */
export function rememberDomain(machine: Machine, host: string): void {
  if (entriesCovering(SHIPPED_LIST, host).length > 0 || storedDomain(machine, host) !== undefined) return;
  storeDomain(machine, host, registrableDomain(host));
}

/** The store's answers to the policy's questions. `asked` is the address being judged, if any. */
export function knowledgeOf(requester: Requester, asked?: Address): Knowledge {
  const { machine } = requester;
  const names = namesOf(machine);
  return {
    ...names,
    factsOf(host) {
      const supposed = host === asked?.host ? requester.robots : undefined;
      return {
        noted: notedSources(machine, host, requester.researchDir),
        robots: supposed ? [supposed] : robotsCopies(machine, host),
        robotsUnreadable: !supposed && host === asked?.host && robotsUnreadable(machine, asked),
        refusedClient: hasRefusedClient(machine, siteOf(host, names)),
      };
    },
  };
}

export function profileAt(requester: Requester, address: Address): SiteProfile {
  return profileOf(address.host, knowledgeOf(requester, address));
}

export function siteAt(machine: Machine, host: string): string {
  return siteOf(host, namesOf(machine));
}

/** The host's own site, and those whose viewers take their images from it. */
export function sitesAsking(machine: Machine, host: string): string[] {
  const served = entriesServedBy(archiveListOf(machine), host).map((entry) => entry.host);
  return [...new Set([host, ...served].map((each) => siteAt(machine, each)))];
}

/** An image server rests whenever an archive that it serves does. */
export function isResting(machine: Machine, host: string): boolean {
  return (restUntil(machine, ...sitesAsking(machine, host)) ?? -Infinity) > machine.now();
}

/** Listed or recorded: such a site is judged outside a research too. */
export function isArchive(machine: Machine, host: string): boolean {
  const list = archiveListOf(machine);
  return (
    entriesCovering(list, host).length > 0 ||
    entriesServedBy(list, host).length > 0 ||
    recordOf(machine, host) !== undefined
  );
}

/** Outside a research, the agent's other work passes silently and uncounted. */
export function isJudged(requester: Requester, address: Address): boolean {
  requester.machine.requireIntact();
  return requester.researchDir !== undefined || isArchive(requester.machine, address.host);
}
