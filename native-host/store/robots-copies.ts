import type { Address } from '../../policy/address.ts';
import { DAY_MS } from '../../policy/pace.ts';
import type { Robots } from '../../policy/robots.ts';
import type { Machine } from './machine.ts';

const KEPT_MS = DAY_MS;
const FAILURE_HOLDS_MS = 5 * 60 * 1000;
/** Longer than a fetch may take, so that only a process that died loses its turn. */
const TURN_MS = 15_000;

interface Attempt {
  state: 'reading' | 'failed';
  at: number;
}

/** The copies for every scheme and port of a host: another spelling of the address escapes none. */
export function robotsCopies(machine: Machine, host: string): Robots[] {
  const rows = machine.db.all<{ rules: string }>('SELECT rules FROM robots WHERE host = ?', host);
  return rows.map((row) => JSON.parse(row.rules) as Robots);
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
  return age >= KEPT_MS && !failedLately(machine, address.origin);
}

/** Of many processes that meet a site at once, one reads its robots.txt. */
export function takeRobotsTurn(machine: Machine, address: Address): 'ours' | 'theirs' | 'done' {
  return machine.db.transaction(() => {
    if (!robotsAreDue(machine, address)) return 'done';
    const attempt = attemptOf(machine, address.origin);
    if (attempt?.state === 'reading' && machine.now() - attempt.at < TURN_MS) return 'theirs';
    machine.db.run(
      "INSERT OR REPLACE INTO robots_attempts VALUES (?, 'reading', ?)",
      address.origin,
      machine.stamp(),
    );
    return 'ours';
  });
}

/** Ends the turn, with what was read or with a failure. */
export function storeRobots(machine: Machine, { host, origin }: Address, robots: Robots | undefined): void {
  const { db } = machine;
  db.transaction(() => {
    const now = machine.stamp();
    if (!robots)
      return void db.run("INSERT OR REPLACE INTO robots_attempts VALUES (?, 'failed', ?)", origin, now);
    db.run('INSERT OR REPLACE INTO robots VALUES (?, ?, ?, ?)', host, origin, JSON.stringify(robots), now);
    db.run('DELETE FROM robots_attempts WHERE origin = ?', origin);
    // A copy from a scheme or port that is no longer used would otherwise bind for ever.
    db.run('DELETE FROM robots WHERE host = ? AND at < ?', host, now - 30 * KEPT_MS);
  });
}
