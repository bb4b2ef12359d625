import { parseAddress } from '../../../../policy/address.ts';
import { foldText } from '../../../../policy/typed-text.ts';
import type { ArchiveOptions } from '../../../../protocol/options-methods.ts';
import { siteAt } from '../../../admission/knowledge.ts';
import type { Requester } from '../../../admission/requester.ts';
import { siteCardOf } from '../../../admission/site-card.ts';
import { typedAddress } from '../../../research/input.ts';
import { archiveListOf } from '../../../store/archive-list.ts';
import { paceSettingsOf, storeSiteLimits } from '../../../store/permissions.ts';
import { parseLimit, parseSeconds } from '../../../store/settings.ts';
import { recordedScopes } from '../../../store/tier-notes.ts';

const FOUND_SHOWN = 12;

function hostsMatching(requester: Requester, used: string[], query: string): string[] {
  const typed = /\w\.\w/.test(query) ? parseAddress(query)?.host : undefined;
  const words = foldText(query).split(' ');
  const candidates = [...archiveListOf(requester.machine).all(), ...used.map((host) => ({ host, name: '' }))];
  const found = candidates.filter(({ host, name }) =>
    typed ? host.includes(typed) : words.every((word) => foldText(`${name} ${host}`).includes(word)),
  );
  // An archive that is on no list can be given a permission too.
  return found.length === 0 && typed ? [typed] : found.map(({ host }) => host);
}

export function archivesFor(
  requester: Requester,
  query: string,
): { archives: ArchiveOptions[]; more: number } {
  const { machine } = requester;
  const limited = machine.db.all<{ site: string }>(
    'SELECT site FROM site_limits UNION SELECT site FROM client_refusals',
  );
  const used = [...recordedScopes(machine), ...limited.map((row) => row.site)];
  const searching = query.trim() !== '';
  const bySite = new Map<string, ArchiveOptions>();
  for (const address of (searching ? hostsMatching(requester, used, query.trim()) : used).map(parseAddress)) {
    if (!address) continue;
    const card = siteCardOf(requester, address);
    const key = `${card.permissionSite} ${card.site}`;
    if (!bySite.has(key)) bySite.set(key, { ...card, limits: paceSettingsOf(machine, card.site).site });
  }
  const all = [...bySite.values()].sort((one, other) =>
    (one.name ?? one.host).localeCompare(other.name ?? other.host),
  );
  const archives = searching ? all.slice(0, FOUND_SHOWN) : all;
  return { archives, more: all.length - archives.length };
}

/** Replaces the limits of one site with those typed. Gives the fields that hold no valid number. */
export function saveLimits(
  { machine }: Requester,
  host: string,
  typed: Record<keyof ArchiveOptions['limits'], string>,
): string[] {
  const limits = {
    seconds: parseSeconds(typed.seconds),
    perHour: parseLimit(typed.perHour),
    perSession: parseLimit(typed.perSession),
  };
  const invalid = (['seconds', 'perHour', 'perSession'] as const).filter(
    (name) => typed[name].trim() !== '' && limits[name] === undefined,
  );
  if (invalid.length > 0) return invalid;
  const site = siteAt(machine, typedAddress(host).host);
  machine.db.transaction(() => {
    machine.db.run('DELETE FROM site_limits WHERE site = ?', site);
    if (Object.values(limits).some(Boolean)) storeSiteLimits(machine, site, limits);
  });
  return [];
}
