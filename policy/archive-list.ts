import { scopesOf } from './address.ts';
import type { ArchiveEntry } from './archive-entry.ts';

/** An entry, and whether the user added it. */
export type ListedArchive = ArchiveEntry & { own?: true };

/** Finds entries by host, in time that does not grow with the list. */
export interface ArchiveList {
  /** The entries written for exactly this host name. */
  at(scope: string): readonly ListedArchive[];
  /** The entries whose viewer takes its images from exactly this host name. */
  servedBy(scope: string): readonly ListedArchive[];
  all(): readonly ListedArchive[];
}

export function indexArchives(entries: readonly ListedArchive[]): ArchiveList {
  const byHost = new Map<string, ListedArchive[]>();
  const byImageServer = new Map<string, ListedArchive[]>();
  for (const entry of entries) {
    byHost.set(entry.host, [...(byHost.get(entry.host) ?? []), entry]);
    for (const server of entry.imagesFrom ?? []) {
      byImageServer.set(server, [...(byImageServer.get(server) ?? []), entry]);
    }
  }
  return {
    at: (scope) => byHost.get(scope) ?? [],
    servedBy: (scope) => byImageServer.get(scope) ?? [],
    all: () => entries,
  };
}

/** The entries that cover a host, the most specific first. */
export function entriesCovering(list: ArchiveList, host: string): ListedArchive[] {
  return scopesOf(host).flatMap((scope) => list.at(scope));
}

/** The entries whose viewer takes its images from a host. */
export function entriesServedBy(list: ArchiveList, host: string): ListedArchive[] {
  return scopesOf(host).flatMap((scope) => list.servedBy(scope));
}

export function termsOf({ terms }: Pick<ArchiveEntry, 'terms'>): string[] {
  return [terms?.url, terms?.page].filter((url) => url !== undefined);
}
