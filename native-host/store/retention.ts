import { DAY_MS } from '../../policy/pace.ts';
import type { Machine } from './machine.ts';

/** Long enough to answer an archive that asks what the agent did last year. */
export const LOG_LIFE_MS = 730 * DAY_MS;
/** A session that has been silent for this long has its limits afresh. */
export const SESSION_LIFE_MS = 30 * DAY_MS;
/** A hook may be waiting for the store, so the rest is left for the next time. */
const ROWS_AT_ONCE = 20_000;

function prune(machine: Machine): void {
  const { db } = machine;
  // A calendar that is set too far ahead must not empty the log.
  const logFrom = Math.min(machine.now(), machine.wall()) - LOG_LIFE_MS;
  db.run(
    'DELETE FROM ledger WHERE id IN (SELECT id FROM ledger WHERE at < ? LIMIT ?)',
    logFrom,
    ROWS_AT_ONCE,
  );
  for (const table of ['requests', 'refusals']) {
    const sql = `DELETE FROM ${table} WHERE id IN (SELECT id FROM ${table} WHERE wall < ? LIMIT ?)`;
    db.run(sql, logFrom, ROWS_AT_ONCE);
  }
  db.run('DELETE FROM site_totals WHERE requests = 0 AND refusals = 0');
  db.run('DELETE FROM domains WHERE NOT EXISTS (SELECT 1 FROM ledger WHERE site = domain)');

  const liveFrom = machine.now() - SESSION_LIFE_MS;
  db.run('DELETE FROM sessions WHERE browser_at < ?', liveFrom);
  const live =
    'SELECT id FROM sessions UNION SELECT session FROM ledger WHERE at >= ? AND session IS NOT NULL';
  for (const table of ['session_sites', 'session_tabs'])
    db.run(`DELETE FROM ${table} WHERE session NOT IN (${live})`, liveFrom);
}

/** Drops what the log and the sessions no longer need. It is never called while a request is judged. */
export function pruneHistory(machine: Machine): void {
  try {
    prune(machine);
  } catch {
    // A store that cannot be written says so to the next request.
  }
}
