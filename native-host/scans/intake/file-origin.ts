import { readFileSync } from 'node:fs';
import { parseAddress } from '../../../policy/address.ts';
import { DAY_MS } from '../../../policy/pace.ts';
import type { ImageSource } from '../../research/image-source.ts';
import type { FoundFile } from './reading.ts';

/** A camera or a ZIP without a clock gives 1970 or 1980. */
const EARLIEST = Date.UTC(1981, 0);

type Dated = Pick<FoundFile, 'stats' | 'member'> & { saved?: number | undefined };

export function savedAt({ member, saved, stats }: Dated): number {
  return member?.modified ?? saved ?? stats.mtimeMs;
}

/** The file's date, unless no file can have it. */
export function dateOf(file: Dated, now: number): Pick<ImageSource, 'saved'> {
  const saved = savedAt(file);
  return { saved: saved >= EARLIEST && saved <= now + DAY_MS ? new Date(saved).toISOString() : null };
}

export type Origin = Pick<ImageSource, 'downloadedFrom' | 'referrer'>;

/** Keeps only web addresses, and those without a password. */
export function originOf(downloadedFrom: string | undefined, referrer: string | undefined): Origin {
  const kept = (name: keyof Origin, text = ''): Origin => {
    const address = /^https?:\/\//i.test(text) ? parseAddress(text) : undefined;
    return address ? { [name]: address.href.replace(/^(\w+:\/\/)[^/]*@/, '$1') } : {};
  };
  return { ...kept('downloadedFrom', downloadedFrom), ...kept('referrer', referrer) };
}

/** Where Windows has noted that a download came from. A copy to Linux keeps the note as a file of that name. */
export function notedOrigin({ path, target = path, member }: FoundFile): Origin {
  try {
    const note = readFileSync(`${member?.zip ?? target}:Zone.Identifier`, 'utf8');
    return originOf(/^HostUrl=(\S+)/m.exec(note)?.[1], /^ReferrerUrl=(\S+)/m.exec(note)?.[1]);
  } catch {
    return {};
  }
}
