import { scopesOf } from '../../policy/address.ts';
import type { Tier } from '../../policy/tier.ts';
import { marks } from './database.ts';
import type { Machine } from './machine.ts';
import { rememberTiers } from './tiers.ts';

/** A host that a research works with, by the address of an archive or of a book. */
export interface SiteRecord {
  scope: string;
  name: string;
  tier: Tier | null;
  termsUrl: string | null;
}

/** Copies a research's records here, where the hook and the browser can see them. */
export function mirrorResearch(machine: Machine, dir: string, name: string, records: SiteRecord[]): void {
  const { db } = machine;
  const text = JSON.stringify(records);
  if (db.get('SELECT 1 FROM researches WHERE dir = ? AND name = ? AND records = ?', dir, name, text)) return;
  db.transaction(() => {
    db.run('INSERT OR REPLACE INTO researches VALUES (?, ?, ?)', dir, name, text);
    db.run('DELETE FROM records WHERE research = ?', dir);
    for (const { scope, name: archive, tier, termsUrl } of records) {
      db.run('INSERT INTO records VALUES (?, ?, ?, ?, ?)', scope, dir, archive, tier, termsUrl);
      if (tier) rememberTiers(machine, [{ kind: 'record', tier, scope, termsUrl: termsUrl ?? undefined }]);
    }
  });
}

export function knownResearches(machine: Machine): { dir: string; name: string }[] {
  return machine.db.all('SELECT dir, name FROM researches ORDER BY name, dir');
}

const RECORDED = `SELECT scope, name FROM records UNION SELECT scope, NULL FROM vouched
  UNION SELECT site, NULL FROM permissions UNION SELECT site, NULL FROM site_limits`;

/** The hosts that some research records or that the human has ruled on. */
export function recordedScopes(machine: Machine): string[] {
  return machine.db
    .all<{ scope: string }>(`SELECT DISTINCT scope FROM (${RECORDED})`)
    .map((row) => row.scope);
}

export function recordOf(machine: Machine, host: string): { name: string | null } | undefined {
  const scopes = scopesOf(host);
  const sql = `SELECT name FROM (${RECORDED}) WHERE scope IN (${marks(scopes)}) ORDER BY name IS NULL, length(scope) DESC`;
  return machine.db.get(sql, ...scopes);
}
