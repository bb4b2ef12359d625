import type { Permission } from '../../policy/permission.ts';
import type { SiteProfile } from '../../policy/site-profile.ts';
import { marks } from './database.ts';
import { domainsAbove } from './domains-above.ts';
import type { Machine } from './machine.ts';

type Sites = Pick<SiteProfile, 'site' | 'permissionSite' | 'feeds'>;

/** What was given under exactly this name. */
export function storedPermission(machine: Machine, site: string): Permission | undefined {
  return machine.db.get<Permission>('SELECT way, detail FROM permissions WHERE site = ?', site);
}

/** A `manual` on the site, on one that it is tied to or on a domain above either comes before all else. */
export function permissionOf(machine: Machine, site: string, ...tiedTo: string[]): Permission | undefined {
  const names = [...new Set([site, ...tiedTo])].flatMap((each) => [each, ...domainsAbove(each)]);
  return machine.db.get<Permission>(
    `SELECT way, detail FROM permissions WHERE site IN (${marks(names)}) AND (way = 'manual' OR site = ?)
     ORDER BY way != 'manual' LIMIT 1`,
    ...names,
    site,
  );
}

/** The permission that holds for a host. An image server is `manual` if any archive that it feeds is. */
export function permissionFor(
  machine: Machine,
  { permissionSite, site, feeds }: Sites,
): Permission | undefined {
  return permissionOf(machine, permissionSite, site, ...feeds);
}

/** The other site whose `manual` holds for this one, if there is such a site. */
export function manualElsewhere(
  machine: Machine,
  { permissionSite, site, feeds }: Sites,
): string | undefined {
  const others = [permissionSite, site, ...feeds].flatMap((each) => [each, ...domainsAbove(each)]);
  return others.find(
    (other) =>
      other !== permissionSite && other !== site && storedPermission(machine, other)?.way === 'manual',
  );
}

export function storePermission(machine: Machine, site: string, permission: Permission | undefined): void {
  if (!permission) machine.db.run('DELETE FROM permissions WHERE site = ?', site);
  else {
    const { way, detail } = permission;
    machine.db.run(
      'INSERT OR REPLACE INTO permissions VALUES (?, ?, ?, ?)',
      site,
      way,
      detail,
      machine.wall(),
    );
  }
}
