import { readFileSync } from 'node:fs';
import { scopesOf } from '../../policy/address.ts';
import { isRecord, jsonOf } from '../platform/json.ts';
import { checksumOf, listCopies } from './rules-copies.ts';
import type { CopyFile, RulesCopy } from './rules-copies.ts';

/** Undefined for one that is damaged. */
export function readCopy({ path }: CopyFile): RulesCopy | undefined {
  try {
    const stored = jsonOf(readFileSync(path, 'utf8'));
    return isRecord(stored) && stored.checksum === checksumOf(stored.copy)
      ? (stored.copy as RulesCopy)
      : undefined;
  } catch {
    return undefined;
  }
}

/** The copy to go by when the store is lost. `isLatest` is false where a later one is damaged. */
export function bestCopy(home: string): { file: CopyFile; copy: RulesCopy; isLatest: boolean } | undefined {
  const files = listCopies(home);
  const sound = files.flatMap((file) => {
    const copy = readCopy(file);
    return copy ? [{ file, copy }] : [];
  });
  // Editions count only within one store. Between two, as after a folder was brought from elsewhere, the date does.
  const [best] = sound
    .filter((each) => sound.find(({ file }) => file.id === each.file.id) === each)
    .sort((one, other) => other.copy.wall - one.copy.wall);
  return (
    best && { ...best, isLatest: files.find(({ id }) => id === best.file.id)?.edition === best.file.edition }
  );
}

/** What the last copy knows, for a hook that cannot use the store. */
export function lastKnown(home: string): { isRuledOn: (host: string) => boolean; browserTools: string } {
  const tables = bestCopy(home)?.copy.tables ?? {};
  const names = new Set(
    Object.values(tables).flatMap((rows = []) => rows.map((row) => row.scope ?? row.site)),
  );
  const setting = tables.settings?.find(({ key }) => key === 'agent.browserTools')?.value ?? '""';
  return {
    isRuledOn: (host) => scopesOf(host).some((scope) => names.has(scope)),
    browserTools: String(JSON.parse(String(setting))),
  };
}
