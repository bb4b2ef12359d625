import { covers } from './address.ts';
import type { ArchiveEntry } from './archive-entry.ts';
import { entriesCovering, termsOf } from './archive-list.ts';
import { WHOLE_BOOK_RULES } from './whole-book.ts';
import type { ArchiveList } from './archive-list.ts';
import { isStricter } from './tier.ts';
import type { Tier } from './tier.ts';

const WHOLE_BOOK = [undefined, ...WHOLE_BOOK_RULES];

/** Whether the shipped list says `test` of every host that an entry for `host` would cover. */
function shippedSays(shipped: ArchiveList, host: string, test: (entry: ArchiveEntry) => boolean): boolean {
  const bare = host.replace(/^www\./, '');
  return entriesCovering(shipped, host).some(
    (entry) => test(entry) && covers(entry.host, bare) && covers(entry.host, `any.${host}`),
  );
}

/** The mildest tier that an entry may give without opening anything. */
export function neutralTier(shipped: ArchiveList, host: string): Tier {
  return shippedSays(shipped, host, ({ tier }) => tier === 'allowed') ? 'allowed' : 'unknown';
}

/** A forbidden site's terms may be read, so calling a closed page the terms of one would open that page. */
export function opensAsTerms(tierNow: Tier, tierGiven: Tier | undefined): boolean {
  return tierNow === 'forbidden' || (tierNow === 'manual' && tierGiven === 'forbidden');
}

/**
 * The fields by which the user's entry would open something that is closed now, given the entry that it
 * replaces. `termsWouldOpen`: a page that it names as the terms is closed, and could then be read.
 */
export function looseningFields(
  shipped: ArchiveList,
  before: ArchiveEntry | undefined,
  after: ArchiveEntry,
  termsWouldOpen: boolean,
): (keyof ArchiveEntry)[] {
  const lacks = (list: string[] | undefined, items: string[] | undefined): boolean =>
    items?.some((item) => !list?.includes(item)) ?? false;
  const loosens = {
    tier: after.tier
      ? isStricter(before?.tier ?? neutralTier(shipped, after.host), after.tier)
      : before?.tier !== undefined,
    browserOnly: before?.browserOnly && !after.browserOnly,
    pace:
      (after.pace?.seconds ?? 0) < (before?.pace?.seconds ?? 0) ||
      (after.pace?.perHour ?? Infinity) > (before?.pace?.perHour ?? Infinity),
    forbiddenPaths: lacks(after.forbiddenPaths, before?.forbiddenPaths),
    wholeBook: WHOLE_BOOK.indexOf(after.wholeBook) < WHOLE_BOOK.indexOf(before?.wholeBook),
    automatedUse: after.automatedUse && !before?.automatedUse,
    // These two decide whose permission and ledger a host goes by.
    sameSiteAs: after.sameSiteAs !== before?.sameSiteAs,
    imagesFrom: lacks(before?.imagesFrom, after.imagesFrom) || lacks(after.imagesFrom, before?.imagesFrom),
    terms: termsWouldOpen && lacks(termsOf(before ?? {}), termsOf(after)),
  };
  return (Object.keys(loosens) as (keyof typeof loosens)[]).filter((field) => loosens[field]);
}
