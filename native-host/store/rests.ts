import { DAY_MS } from '../../policy/pace.ts';
import { REFUSAL_COUNTS_MS, restAfter } from '../../policy/rest.ts';
import type { ServerAnswer } from '../../policy/rest.ts';
import { marks } from './database.ts';
import type { Machine } from './machine.ts';

/** When the last rest of these sites ends. */
export function restUntil(machine: Machine, ...sites: string[]): number | undefined {
  const sql = `SELECT max(until) AS until FROM rests WHERE site IN (${marks(sites)})`;
  return machine.db.get<{ until: number | null }>(sql, ...sites)?.until ?? undefined;
}

export function hasRefusedClient(machine: Machine, site: string): boolean {
  return machine.db.get('SELECT 1 FROM client_refusals WHERE site = ? AND closed', site) !== undefined;
}

export function isBlocked(machine: Machine, site: string): boolean {
  return (restUntil(machine, site) ?? -Infinity) > machine.now() || hasRefusedClient(machine, site);
}

/** Rests the site if its answer asks for that. A rest is never cut short by a later, shorter one. */
export function learnFromAnswer(machine: Machine, site: string, answer: ServerAnswer): boolean {
  const rest = restAfter(answer, machine.wall(), Date.parse);
  if (!rest) return false;
  machine.db.transaction(() => {
    const now = machine.stamp();
    machine.db.run(
      `INSERT INTO rests VALUES (?, ?, ?)
       ON CONFLICT (site) DO UPDATE SET until = excluded.until, status = excluded.status WHERE excluded.until > until`,
      site,
      now + rest.ms,
      answer.status,
    );
    if (!rest.refusesClient) return;
    const lapsed = 'DELETE FROM client_refusals WHERE site = ? AND NOT closed AND at < ?';
    machine.db.run(lapsed, site, now - REFUSAL_COUNTS_MS);
    machine.db.run(
      'INSERT INTO client_refusals VALUES (?, ?, 0) ON CONFLICT (site) DO UPDATE SET closed = 1 WHERE excluded.at - at >= ?',
      site,
      now,
      DAY_MS,
    );
  });
  return true;
}

export function unblock(machine: Machine, site: string): void {
  machine.db.transaction(() => {
    machine.db.run('DELETE FROM rests WHERE site = ?', site);
    machine.db.run('DELETE FROM client_refusals WHERE site = ?', site);
  });
}
