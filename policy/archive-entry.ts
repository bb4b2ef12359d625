import * as z from 'zod';
import { WHOLE_BOOK_RULES } from './whole-book.ts';
import { TIERS } from './tier.ts';

const host = z.string().regex(/^(?=.{1,253}$)[a-z0-9_-]+(\.[a-z0-9_-]+)*$/, 'a lower-case host name');
const webAddress = z.url({ protocol: /^https?$/ });

export const archiveEntrySchema = z.strictObject({
  /** Covers its subdomains; `www.x` also covers bare `x`. */
  host,
  name: z.string().min(1),
  /** Shared by the entries of one institution, for grouping. */
  archive: z.string().regex(/^[a-z0-9]+(-[a-z0-9]+)*$/),
  /** The entry whose ledger and permission this one shares, being another name of the same site. */
  sameSiteAs: host.optional(),
  /** Only an entry of the user's may lack it, and then changes no tier. */
  tier: z.enum(TIERS).optional(),
  browserOnly: z.literal(true).optional(),
  pace: z
    .strictObject({ seconds: z.number().positive().optional(), perHour: z.int().positive().optional() })
    .optional(),
  /** robots.txt patterns that nothing automatic may request. */
  forbiddenPaths: z.array(z.string().startsWith('/').max(500)).optional(),
  /** The servers from which the archive's viewer takes its images. */
  imagesFrom: z.array(host).optional(),
  /** The terms expressly allow automatic use. */
  automatedUse: z.literal(true).optional(),
  wholeBook: z.enum(WHOLE_BOOK_RULES).optional(),
  terms: z
    .strictObject({
      /** Where the tier comes from: a page of terms, or robots.txt. */
      url: webAddress.optional(),
      /** A further page on the use of the archive, for a human to read. */
      page: webAddress.optional(),
      quote: z.string().min(1).optional(),
    })
    .optional(),
  checked: z.iso.date().optional(),
});

export const archiveListSchema = z.strictObject({
  format: z.literal(1),
  credit: z.string(),
  entries: z.array(archiveEntrySchema.required({ tier: true })),
});

export type ArchiveEntry = z.infer<typeof archiveEntrySchema>;
