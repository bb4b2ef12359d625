import { parseAddress } from '../../policy/address.ts';
import type { SiteCard } from '../../protocol/views.ts';
import { archiveListOf } from '../store/archive-list.ts';
import { recordedScopes } from '../store/research-records.ts';
import type { Requester } from './requester.ts';
import { siteCardOf } from './site-card.ts';

export type ArchiveRow = SiteCard & { own: boolean; recorded: boolean };

/** Every listed or recorded archive: those that the user works with first, then by host. */
export function archiveOverview(requester: Requester): ArchiveRow[] {
  const entries = archiveListOf(requester.machine).all();
  const own = new Set(entries.flatMap((entry) => (entry.own ? [entry.host] : [])));
  const recorded = new Set(recordedScopes(requester.machine));
  const hosts = [...new Set([...[...recorded, ...own].sort(), ...entries.map(({ host }) => host).sort()])];
  return hosts.flatMap((host) => {
    const address = parseAddress(host);
    return address
      ? [{ ...siteCardOf(requester, address), own: own.has(host), recorded: recorded.has(host) }]
      : [];
  });
}
