import { getDomain } from 'tldts';
import type { Address } from '../../policy/address.ts';
import { entriesCovering, entriesServedBy } from '../../policy/archive-list.ts';
import { siteOf, standingOf } from '../../policy/standing.ts';
import type { Knowledge, Standing } from '../../policy/standing.ts';
import { archiveListOf } from '../store/archive-list.ts';
import type { Machine } from '../store/machine.ts';
import { hasRefusedClient } from '../store/rests.ts';
import { robotsCopies, robotsUnreadable } from '../store/robots-copies.ts';
import { notedSources, recordOf } from '../store/tier-notes.ts';
import type { Scene } from './scene.ts';

function registrableDomain(host: string): string {
  return getDomain(host, { allowPrivateDomains: true, extractHostname: false }) ?? host;
}

/** The store's answers to the policy's questions. `asked` is the address being judged, if any. */
export function knowledgeOf(scene: Scene, asked?: Address): Knowledge {
  const { machine } = scene;
  const names = { list: archiveListOf(machine), registrableDomain };
  return {
    ...names,
    factsOf(host) {
      const supposed = host === asked?.host ? scene.robots : undefined;
      return {
        noted: notedSources(machine, host, scene.researchDir),
        robots: supposed ? [supposed] : robotsCopies(machine, host),
        robotsUnreadable: !supposed && host === asked?.host && robotsUnreadable(machine, asked),
        refusedClient: hasRefusedClient(machine, siteOf(host, names)),
      };
    },
  };
}

export function standingAt(scene: Scene, address: Address): Standing {
  return standingOf(address.host, knowledgeOf(scene, address));
}

export function siteAt(machine: Machine, host: string): string {
  return siteOf(host, { list: archiveListOf(machine), registrableDomain });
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
export function isJudged(scene: Scene, address: Address): boolean {
  return scene.researchDir !== undefined || isArchive(scene.machine, address.host);
}
