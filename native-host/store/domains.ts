import type { Machine } from './machine.ts';

export function storedDomain(machine: Machine, host: string): string | undefined {
  return machine.db.get<{ domain: string }>('SELECT domain FROM domains WHERE host = ?', host)?.domain;
}

/** Only for hosts that the agent asks for: the human's own browsing is never written down. */
export function storeDomain(machine: Machine, host: string, domain: string): void {
  machine.db.run('INSERT OR IGNORE INTO domains VALUES (?, ?)', host, domain);
}
