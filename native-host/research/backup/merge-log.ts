import type { Machine } from '../../store/machine.ts';
import type { CarriedRules } from './format.ts';

type Logged = Omit<CarriedRules['refusals'][number], 'code'>;

/** Those that the log lacks. Two like requests of one millisecond are two, here as there. */
function lacking<Row extends Logged>(machine: Machine, table: string, carried: Row[]): Row[] {
  const keyOf = ({ site, wall, way, url, session }: Logged): string =>
    JSON.stringify([site, wall, way, url, session]);
  const held = new Map<string, number>();
  for (const key of machine.db.all<Logged>(`SELECT site, wall, way, url, session FROM ${table}`).map(keyOf))
    held.set(key, (held.get(key) ?? 0) + 1);
  return carried.filter((row) => {
    const left = held.get(keyOf(row)) ?? 0;
    held.set(keyOf(row), left - 1);
    return left <= 0;
  });
}

/** Adds a backup's ledger and refusals to this computer's, and gives how many requests were new to the ledger. */
export function mergeLog(machine: Machine, rules: CarriedRules, toLedger: (wall: number) => number): number {
  const requests = lacking(machine, 'ledger', rules.requests);
  for (const { site, wall, way, kind, url, session, status } of requests) {
    machine.db.run(
      `INSERT INTO ledger (site, at, wall, state, gap, way, kind, url, session, status)
       VALUES (?, ?, ?, 'sent', 0, ?, ?, ?, ?, ?)`,
      ...[site, toLedger(wall), wall, way, kind, url, session, status],
    );
  }
  for (const { site, wall, way, url, code, session } of lacking(machine, 'refusals', rules.refusals)) {
    const sql = 'INSERT INTO refusals (site, wall, way, url, code, session) VALUES (?, ?, ?, ?, ?, ?)';
    machine.db.run(sql, site, wall, way, url, code, session);
  }
  return requests.length;
}
