import * as z from 'zod';
import { archiveEntrySchema } from '../../../policy/archive-entry.ts';
import { PERMISSION_WAYS } from '../../../policy/permission.ts';
import { TIERS } from '../../../policy/tier.ts';
import { excerpt } from '../../../policy/words.ts';
import { StromError } from '../../../protocol/errors.ts';

export const BACKUP_FORMAT = 1;

/** The names at the top of the ZIP. */
export const CONTENTS_FILE = 'strom-backup.json';
export const RULES_FILE = 'rules.json';
export const LOG_FILE = 'requests.jsonl';
export const RESEARCH_FOLDER = 'research';

/** Every time is the calendar's, in ms: the ledger's own clock means nothing on another computer. */
const time = z.number().min(-8.64e15).max(8.64e15);

const checksums = z.object({ bytes: z.int().min(0), crc32: z.int(), sha256: z.string() });
export type Checksums = z.infer<typeof checksums>;

/** `path` is relative to the research, with `/`. */
const packedFile = checksums.extend({ path: z.string(), modified: time });
export type PackedFile = z.infer<typeof packedFile>;

export const contentsSchema = z.object({
  format: z.literal(BACKUP_FORMAT),
  id: z.string(),
  name: z.string(),
  created: time,
  /** Where the research was. Its settings name folders by their whole paths. */
  from: z.string(),
  rules: checksums,
  /** Without it, the ledger's requests in the rules are all that is known. */
  log: checksums.optional(),
  folders: z.array(z.string()),
  files: z.array(packedFile),
});
export type Contents = z.infer<typeof contentsSchema>;

const site = z.object({ site: z.string() });
const limit = z.number().positive().nullable();
const logged = site.extend({ wall: time, way: z.string(), url: z.string(), session: z.string().nullable() });

export const rulesSchema = z.object({
  archives: z.array(archiveEntrySchema),
  seen: z.array(z.object({ scope: z.string(), tier: z.enum(TIERS), wall: time })),
  /** The computer's own limits. Of other settings only the name is kept, since a value may hold a key. */
  limits: z.record(z.string(), z.number()),
  otherSettings: z.array(z.string()),
  siteLimits: z.array(site.extend({ seconds: limit, perHour: limit, perSession: limit })),
  permissions: z.array(site.extend({ way: z.enum(PERMISSION_WAYS) })),
  vouched: z.array(z.string()),
  rests: z.array(site.extend({ until: time, status: z.int() })),
  clientRefusals: z.array(site.extend({ since: time, closed: z.int() })),
  requests: z.array(logged.extend({ kind: z.string(), status: z.int().nullable() })),
  refusals: z.array(logged.extend({ code: z.string() })),
});
export type CarriedRules = z.infer<typeof rulesSchema>;

export function damagedBackup(file: string, cause: string): StromError {
  return new StromError(
    'backup-damaged',
    `${file} is damaged: ${excerpt(cause, 300)}. Nothing was restored.`,
    'Copy it again from where it was made, or make a new backup there.',
  );
}

export function foreignBackup(file: string, cause: string): StromError {
  return new StromError(
    'not-a-backup',
    `${file} is no backup of a research: ${excerpt(cause, 300)}. Nothing was restored.`,
    'Name the ZIP file that was written as the backup.',
  );
}

export function newerBackup(file: string): StromError {
  const message = `${file} was made by a newer strom-guard. Nothing was restored.`;
  return new StromError('backup-newer', message, 'Update strom-guard, and try again.');
}
