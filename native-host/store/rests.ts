import { DAY_MS } from '../../policy/pace.ts';
import { restAfter } from '../../policy/rest.ts';
import type { ServerAnswer } from '../../policy/rest.ts';
import type { Machine } from './machine.ts';

export function restUntil(machine: Machine, site: string): number | undefined {
  return machine.db.get<{ until: number }>('SELECT until FROM rests WHERE site = ?', site)?.until;
}

export function hasRefusedClient(machine: Machine, site: string): boolean {
  return machine.db.get('SELECT 1 FROM client_refusals WHERE site = ? AND closed', site) !== undefined;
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
