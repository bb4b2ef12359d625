import type { PaceSettings } from '../../policy/pace.ts';
import type { Machine } from './machine.ts';
import { readSetting } from './settings.ts';

export function paceSettingsOf(machine: Machine, site: string): PaceSettings {
  const row = machine.db.get<Record<'seconds' | 'per_hour' | 'per_session', number | null>>(
    'SELECT seconds, per_hour, per_session FROM site_limits WHERE site = ?',
    site,
  );
  return {
    humanSeconds: readSetting(machine, 'archive.pace'),
    humanPerHour: readSetting(machine, 'archive.perHour'),
    perSession: readSetting(machine, 'web.perHost'),
    site: {
      seconds: row?.seconds ?? undefined,
      perHour: row?.per_hour ?? undefined,
      perSession: row?.per_session ?? undefined,
    },
  };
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
}
