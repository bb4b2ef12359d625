import type { PaceSettings } from '../../policy/pace.ts';
import { marks } from './database.ts';
import { domainsAbove } from './domains-above.ts';
import type { Machine } from './machine.ts';
import { readSetting } from './settings.ts';

type Row = { site: string } & Record<'seconds' | 'per_hour' | 'per_session', number | null>;

function limitsIn(row: Row | undefined): PaceSettings['site'] {
  return {
    seconds: row?.seconds ?? undefined,
    perHour: row?.per_hour ?? undefined,
    perSession: row?.per_session ?? undefined,
  };
}

export function paceSettingsOf(machine: Machine, site: string): PaceSettings {
  const names = [site, ...domainsAbove(site)];
  const rows = machine.db.all<Row>(`SELECT * FROM site_limits WHERE site IN (${marks(names)})`, ...names);
  return {
    humanSeconds: readSetting(machine, 'archive.pace'),
    humanPerHour: readSetting(machine, 'archive.perHour'),
    perSession: readSetting(machine, 'web.perHost'),
    site: limitsIn(rows.find((row) => row.site === site)),
    above: rows.filter((row) => row.site !== site).map((row) => ({ site: row.site, ...limitsIn(row) })),
  };
}

/** A site with limits is judged outside a research too, which the browser must learn. */
function reviseRules(machine: Machine): void {
  machine.db.run('UPDATE revision SET rules = rules + 1');
}

export function dropSiteLimits(machine: Machine, site: string): void {
  machine.db.run('DELETE FROM site_limits WHERE site = ?', site);
  reviseRules(machine);
}

/** Sets the limits that are given and keeps the others. */
export function storeSiteLimits(machine: Machine, site: string, limits: PaceSettings['site']): void {
  machine.db.run(
    `INSERT INTO site_limits VALUES (?, ?, ?, ?) ON CONFLICT (site) DO UPDATE SET
       seconds = coalesce(excluded.seconds, seconds), per_hour = coalesce(excluded.per_hour, per_hour),
       per_session = coalesce(excluded.per_session, per_session)`,
    site,
    limits.seconds ?? null,
    limits.perHour ?? null,
    limits.perSession ?? null,
  );
  reviseRules(machine);
}
