import type { ArchiveEntry } from '../../../policy/archive-entry.ts';
import type { Machine } from '../../store/machine.ts';
import { isSettingKey, readSetting, SETTINGS } from '../../store/settings.ts';
import type { CarriedRules } from './format.ts';

export const LIMIT_SETTINGS = ['archive.pace', 'archive.perHour', 'web.perHost'] as const;

/** The computer's rules, ledger and refusals, of one moment. Search connections and their keys are not in its database. */
export function rulesToCarry(machine: Machine): CarriedRules {
  const { db } = machine;
  return db.transaction(() => {
    const toCalendar = machine.wall() - machine.now();
    const changed = Object.keys(SETTINGS)
      .filter(isSettingKey)
      .filter((key) => readSetting(machine, key) !== SETTINGS[key].default);
    const limits = LIMIT_SETTINGS.filter((key) => changed.includes(key));
    return {
      archives: db
        .all<{ entry: string }>("SELECT entry FROM own_archives WHERE role = 'site'")
        .map(({ entry }) => JSON.parse(entry) as ArchiveEntry),
      seen: db.all('SELECT scope, tier, wall FROM seen'),
      limits: Object.fromEntries(limits.map((key) => [key, readSetting(machine, key)])),
      otherSettings: changed.filter((key) => !limits.some((limit) => limit === key)),
      siteLimits: db.all(
        'SELECT site, seconds, per_hour AS perHour, per_session AS perSession FROM site_limits',
      ),
      permissions: db.all('SELECT site, way FROM permissions'),
      vouched: db.all<{ scope: string }>('SELECT scope FROM vouched').map(({ scope }) => scope),
      rests: db.all('SELECT site, until + ? AS until, status FROM rests', toCalendar),
      clientRefusals: db.all('SELECT site, at + ? AS since, closed FROM client_refusals', toCalendar),
      requests: db.all(
        "SELECT site, wall, way, kind, url, session, status FROM ledger WHERE state != 'reserved' ORDER BY id",
      ),
      refusals: db.all('SELECT site, wall, way, url, code, session FROM refusals ORDER BY id'),
    };
  });
}
