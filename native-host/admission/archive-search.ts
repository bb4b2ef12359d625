import { matcherFor } from '../../policy/typed-text.ts';

/** Whether an archive's name or host has every word of the query, whatever the accents and letter case. */
export function hasWords({ host, name }: { host: string; name: string | null }, query: string): boolean {
  return matcherFor(query)(`${name ?? ''} ${host}`);
}
