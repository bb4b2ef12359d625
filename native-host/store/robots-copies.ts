import type { Address } from '../../policy/address.ts';
import { DAY_MS } from '../../policy/pace.ts';
import type { Reservation } from '../../policy/reservation.ts';
import type { Robots, RobotsFailure } from '../../policy/robots.ts';
import type { Machine } from './machine.ts';

const FRESH_MS = DAY_MS;
const FAILURE_HOLDS_MS = 5 * 60 * 1000;
/** Longer than a fetch may take, so that only a process that died loses its claim. */
const CLAIM_MS = 15_000;

interface Attempt {
  state: 'reading' | RobotsFailure;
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

function failedLately(machine: Machine, origin: string): RobotsFailure | false {
  const attempt = attemptOf(machine, origin);
  if (!attempt || attempt.state === 'reading') return false;
  return machine.now() - attempt.at < FAILURE_HOLDS_MS && attempt.state;
}

/** Why reading it failed a moment ago, if there is no earlier copy to go by. */
export function robotsUnreadable(machine: Machine, address: Address): RobotsFailure | false {
  const failure = failedLately(machine, address.origin);
  return failure && copiedAt(machine, address) === undefined && failure;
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
export function storeRobots(
  machine: Machine,
  { host, origin }: Address,
  robots: Robots | RobotsFailure = 'failed',
): void {
  const { db } = machine;
  db.transaction(() => {
    const now = machine.stamp();
    if (typeof robots === 'string')
      return void db.run('INSERT OR REPLACE INTO robots_attempts VALUES (?, ?, ?)', origin, robots, now);
    const { pathRules, ...rules } = robots;
    const row = [host, origin, JSON.stringify(rules), now, pathRules.join('\n\n')];
    db.run('INSERT OR REPLACE INTO robots VALUES (?, ?, ?, ?, ?)', ...row);
    db.run('DELETE FROM robots_attempts WHERE origin = ?', origin);
    // A copy from a scheme or port that is no longer used, or a sign that is not repeated, would otherwise bind for ever.
    db.run('DELETE FROM robots WHERE host = ? AND at < ?', host, now - 30 * FRESH_MS);
  });
}

/** What a site's answers show. Each is kept as one more copy, with its kind in place of an origin. */
type Sign = 'reservation' | 'challenge';

function storeSign(machine: Machine, host: string, sign: Sign, rules: Omit<Robots, 'pathRules'>): void {
  // Every page may repeat it, and every change is sent to the browser.
  const fresh = 'SELECT 1 FROM robots WHERE host = ? AND origin = ? AND at > ?';
  if (machine.db.get(fresh, host, sign, machine.now() - FRESH_MS)) return;
  machine.db.transaction(() => {
    const row = [host, sign, JSON.stringify(rules), machine.stamp()];
    machine.db.run("INSERT OR REPLACE INTO robots VALUES (?, ?, ?, ?, '')", ...row);
  });
}

export function storeReservation(machine: Machine, host: string, reservation: Reservation): void {
  const rules = { closesSite: true, namesAiAgent: true, crawlDelaySeconds: 0, reservation };
  storeSign(machine, host, 'reservation', rules);
}

export function storeChallenge(machine: Machine, host: string): void {
  const rules = { closesSite: false, namesAiAgent: false, crawlDelaySeconds: 0 };
  storeSign(machine, host, 'challenge', { ...rules, challenges: true });
}

/** Clears a sign for a host and for the names under it. */
export function forgetSign(machine: Machine, host: string, sign: Sign): void {
  const sql = 'DELETE FROM robots WHERE origin = ? AND (host = ? OR substr(host, -length(?)) = ?)';
  machine.db.run(sql, sign, host, `.${host}`, `.${host}`);
}
