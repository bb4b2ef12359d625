import { step } from '../../../policy/advice.ts';
import { DEFAULT_DETAIL } from '../../../policy/detail.ts';
import type { Requester } from '../../admission/requester.ts';
import type { Machine } from '../../store/machine.ts';
import { storedPermission, storePermission } from '../../store/permissions.ts';
import { isSettingKey, readSetting, SETTINGS, writeSetting } from '../../store/settings.ts';
import { paceSettingsOf, storeSiteLimits } from '../../store/site-limits.ts';
import { LIMIT_SETTINGS } from './carried-rules.ts';
import type { CarriedRules } from './format.ts';
import { mergeArchives } from './merge-archives.ts';
import { mergeLog } from './merge-log.ts';
import type { Withheld } from './withheld.ts';

function mergeSettings(machine: Machine, { limits, otherSettings }: CarriedRules): Withheld[] {
  const looser = LIMIT_SETTINGS.flatMap((key): Withheld[] => {
    const value = SETTINGS[key].parse(String(limits[key]));
    if (value === undefined) return [];
    if (SETTINGS[key].loosens(readSetting(machine, key), value)) {
      const hint = step('config.set', { key, value });
      return [{ kind: 'limit', subject: key, message: `The looser ${key} of ${value}.`, hint }];
    }
    writeSetting(machine, key, value);
    return [];
  });
  const others = otherSettings
    .filter(isSettingKey)
    .filter((key) => readSetting(machine, key) === SETTINGS[key].default)
    .map((key): Withheld => {
      const hint = step('config.set', { key }, { value: '<value>' });
      return { kind: 'setting', subject: key, message: `The setting ${key}.`, hint };
    });
  return [...looser, ...others];
}

/** A looser limit is cut down to this computer's, since it may still be all that paces an allowed archive. */
function mergeSiteLimits(
  machine: Machine,
  { site: host, ...carried }: CarriedRules['siteLimits'][number],
): Withheld[] {
  const { site, humanSeconds, humanPerHour, perSession } = paceSettingsOf(machine, host);
  const stricter = (pick: typeof Math.max, given: number | null, here: number): number | undefined =>
    given === null ? undefined : pick(given, here);
  const merged = {
    seconds: stricter(Math.max, carried.seconds, site.seconds ?? humanSeconds),
    perHour: stricter(Math.min, carried.perHour, site.perHour ?? humanPerHour),
    perSession: stricter(Math.min, carried.perSession, site.perSession ?? perSession),
  };
  storeSiteLimits(machine, host, merged);
  const left = (name: keyof typeof merged): number | undefined =>
    carried[name] === merged[name] ? undefined : (carried[name] ?? undefined);
  if ((left('seconds') ?? left('perHour') ?? left('perSession')) === undefined) return [];
  const hint = step('allow.host', {
    host,
    pace: left('seconds'),
    perHour: left('perHour'),
    perSession: left('perSession'),
  });
  return [{ kind: 'limit', subject: host, message: `The looser limits for ${host}.`, hint }];
}

/** `manual` keeps the agent out, so it is the one permission that moves. */
function mergePermissions(machine: Machine, { permissions, vouched }: CarriedRules): Withheld[] {
  const toGive = permissions.flatMap(({ site: host, way }): Withheld[] => {
    if (storedPermission(machine, host)?.way === way) return [];
    if (way === 'manual') {
      storePermission(machine, host, { way, detail: DEFAULT_DETAIL });
      return [];
    }
    const hint = step('allow.archive', { host, way });
    return [{ kind: 'permission', subject: host, message: `The permission "${way}" for ${host}.`, hint }];
  });
  const toVouch = vouched
    .filter((host) => !machine.db.get('SELECT 1 FROM vouched WHERE scope = ?', host))
    .map((host): Withheld => {
      const hint = step('archives.add', { host, tier: 'allowed' });
      return {
        kind: 'allowed',
        subject: host,
        message: `Your word that ${host} allows automatic use.`,
        hint,
      };
    });
  return [...toGive, ...toVouch];
}

function mergeRefusals({ db }: Machine, rules: CarriedRules, toLedger: (wall: number) => number): void {
  // A page of terms stays behind: it would be one more page that may be read on a forbidden site.
  for (const { scope, tier, wall } of rules.seen.filter((seen) => seen.tier !== 'allowed'))
    db.run('INSERT OR IGNORE INTO seen VALUES (?, ?, NULL, ?)', scope, tier, wall);
  for (const { site, until, status } of rules.rests) {
    db.run(
      `INSERT INTO rests VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET until = excluded.until, status = excluded.status WHERE excluded.until > until`,
      ...[site, toLedger(until), status],
    );
  }
  for (const { site, since, closed } of rules.clientRefusals) {
    db.run(
      `INSERT INTO client_refusals VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET at = max(at, excluded.at), closed = max(closed, excluded.closed)`,
      ...[site, toLedger(since), closed],
    );
  }
}

/** Takes over all of a backup's rules that loosens nothing here, or none of it. Doing it again changes nothing. */
export function mergeRules(
  requester: Requester,
  rules: CarriedRules,
  created: number,
): { requests: number; withheld: Withheld[] } {
  const { machine } = requester;
  return machine.db.transaction(() => {
    // Where this calendar is behind the other's, the backup counts as made just now.
    const shift = machine.stamp() - Math.max(machine.wall(), created);
    const toLedger = (wall: number): number => wall + shift;
    const archives = mergeArchives(requester, rules.archives);
    const settings = mergeSettings(machine, rules);
    const limits = rules.siteLimits.flatMap((limit) => mergeSiteLimits(machine, limit));
    const permissions = mergePermissions(machine, rules);
    mergeRefusals(machine, rules, toLedger);
    const requests = mergeLog(machine, rules, toLedger);
    return { requests, withheld: [...permissions, ...archives, ...limits, ...settings] };
  });
}
