import type { Address } from '../../policy/address.ts';
import { DAY_MS } from '../../policy/pace.ts';
import type { Robots } from '../../policy/robots.ts';
import type { Machine } from './machine.ts';

const FRESH_MS = DAY_MS;
const FAILURE_HOLDS_MS = 5 * 60 * 1000;
/** Longer than a fetch may take, so that only a process that died loses its claim. */
const CLAIM_MS = 15_000;

interface Attempt {
  state: 'reading' | 'failed';
  at: number;
}

/** The copies for every scheme and port of a host: another spelling of the address escapes none. */
export function robotsCopies(machine: Machine, host: string): Robots[] {
  const sql = 'SELECT rules, path_rules AS paths FROM robots WHERE host = ?';
  return machine.db.all<{ rules: string; paths: string }>(sql, host).map(({ rules, paths }) => ({
    ...(JSON.parse(rules) as Omit<Robots, 'pathRules'>),
    pathRules: paths === '' ? [] : paths.split('\n\n'),
  }));
}

function attemptOf(machine: Machine, origin: string): Attempt | undefined {
  return machine.db.get<Attempt>('SELECT state, at FROM robots_attempts WHERE origin = ?', origin);
}

function copiedAt(machine: Machine, { host, origin }: Address): number | undefined {
  return machine.db.get<{ at: number }>('SELECT at FROM robots WHERE host = ? AND origin = ?', host, origin)
    ?.at;
}

function failedLately(machine: Machine, origin: string): boolean {
  const attempt = attemptOf(machine, origin);
  return attempt?.state === 'failed' && machine.now() - attempt.at < FAILURE_HOLDS_MS;
}

/** Reading it failed a moment ago, and there is no earlier copy to go by. */
export function robotsUnreadable(machine: Machine, address: Address): boolean {
  return failedLately(machine, address.origin) && copiedAt(machine, address) === undefined;
}

export function robotsAreDue(machine: Machine, address: Address): boolean {
  const age = machine.now() - (copiedAt(machine, address) ?? -Infinity);
  return age >= FRESH_MS && !failedLately(machine, address.origin);
}

/** Of many processes that meet a site at once, one reads its robots.txt. */
export function claimRobotsReading(machine: Machine, address: Address): 'ours' | 'theirs' | 'done' {
  return machine.db.transaction(() => {
    if (!robotsAreDue(machine, address)) return 'done';
    const attempt = attemptOf(machine, address.origin);
    if (attempt?.state === 'reading' && machine.now() - attempt.at < CLAIM_MS) return 'theirs';
    machine.db.run(
      "INSERT OR REPLACE INTO robots_attempts VALUES (?, 'reading', ?)",
      address.origin,
      machine.stamp(),
    );
    return 'ours';
  });
}

/** Ends the reading, with what was read or with a failure. */
export function storeRobots(machine: Machine, { host, origin }: Address, robots: Robots | undefined): void {
  const { db } = machine;
  db.transaction(() => {
    const now = machine.stamp();
    if (!robots)
      return void db.run("INSERT OR REPLACE INTO robots_attempts VALUES (?, 'failed', ?)", origin, now);
    const { pathRules, ...rules } = robots;
    const row = [host, origin, JSON.stringify(rules), now, pathRules.join('\n\n')];
    db.run('INSERT OR REPLACE INTO robots VALUES (?, ?, ?, ?, ?)', ...row);
    db.run('DELETE FROM robots_attempts WHERE origin = ?', origin);
    // A copy from a scheme or port that is no longer used would otherwise bind for ever.
    db.run('DELETE FROM robots WHERE host = ? AND at < ?', host, now - 30 * FRESH_MS);
  });
}
