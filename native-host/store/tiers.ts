import { scopesOf } from '../../policy/address.ts';
import { worthRemembering } from '../../policy/site-profile.ts';
import type { Source } from '../../policy/site-profile.ts';
import { isStricter } from '../../policy/tier.ts';
import type { Tier } from '../../policy/tier.ts';
import { marks } from './database.ts';
import type { Machine } from './machine.ts';

/** The research's records, what the human vouched for and the tiers seen, as far as they cover the host. */
export function notedSources(machine: Machine, host: string, researchDir: string | undefined): Source[] {
  const scopes = scopesOf(host);
  const covering = `scope IN (${marks(scopes)})`;
  const rows = machine.db.all<Pick<Source, 'kind' | 'tier' | 'scope'> & { terms: string | null }>(
    `SELECT 'record' AS kind, tier, scope, terms_url AS terms FROM records
       WHERE research = ? AND tier IS NOT NULL AND ${covering}
     UNION ALL SELECT 'human', 'allowed', scope, NULL FROM vouched WHERE ${covering}
     UNION ALL SELECT 'seen', tier, scope, terms_url FROM seen WHERE ${covering}`,
    researchDir ?? '',
    ...scopes,
    ...scopes,
    ...scopes,
  );
  return rows.map(({ terms, ...source }) => ({ ...source, termsUrl: terms ?? undefined }));
}

/**
 * Keeps each source's tier, unless as strict a one has been seen there. The earlier one stays too,
 * since `forbidden` leaves open a page of terms that `manual` closes.
 */
export function rememberTiers(machine: Machine, sources: readonly Source[]): void {
  for (const source of sources.filter(worthRemembering)) {
    const isStricterThanSeen = (): boolean => {
      const seen = machine.db.all<{ tier: Tier }>('SELECT tier FROM seen WHERE scope = ?', source.scope);
      return seen.every(({ tier }) => isStricter(source.tier, tier));
    };
    if (!isStricterThanSeen()) continue;
    machine.db.transaction(() => {
      const values = [source.scope, source.tier, source.termsUrl ?? null, machine.wall()];
      if (isStricterThanSeen()) machine.db.run('INSERT OR REPLACE INTO seen VALUES (?, ?, ?, ?)', ...values);
    });
  }
}

/** Clears what was seen for a host and for the names under it. */
export function forgetSeen(machine: Machine, host: string): void {
  const scopes = scopesOf(host);
  const sql = `DELETE FROM seen WHERE scope IN (${marks(scopes)}) OR substr(scope, -length(?)) = ?`;
  machine.db.run(sql, ...scopes, `.${host}`, `.${host}`);
}

/** The human has said that the terms of this site allow automatic use. */
export function vouch(machine: Machine, scope: string): void {
  machine.db.run('INSERT OR REPLACE INTO vouched VALUES (?, ?)', scope, machine.wall());
}
