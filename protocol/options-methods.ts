import * as z from 'zod';
import { TIERS } from '../policy/tier.ts';
import { done, nothing } from './rpc.ts';
import { siteCard } from './views.ts';
import { browserAdvice } from './waiting-methods.ts';
import { connectionView, webSettings } from './web-settings.ts';

const dir = z.object({ dir: z.string() });

const researchOptions = dir.extend({ name: z.string(), web: webSettings });
export type ResearchOptions = z.infer<typeof researchOptions>;

/** An archive with the limits that the human has set for it alone. */
const archiveOptions = siteCard.extend({
  limits: z.object({
    seconds: z.number().optional(),
    perHour: z.number().optional(),
    perSession: z.number().optional(),
  }),
});
export type ArchiveOptions = z.infer<typeof archiveOptions>;

/** An entry of the user's own, as it is typed. The two lists have one item a line. */
export const ownArchiveForm = z.strictObject({
  host: z.string(),
  name: z.string(),
  tier: z.enum(['', ...TIERS]),
  browserOnly: z.boolean(),
  seconds: z.string(),
  perHour: z.string(),
  forbiddenPaths: z.string(),
  imagesFrom: z.string(),
  terms: z.string(),
});
export type OwnArchiveForm = z.infer<typeof ownArchiveForm>;

/** What the options page asks of the host. The human is there, so nothing is confirmed a second time. */
export const OPTIONS_METHODS = {
  'options.researches': {
    params: nothing,
    result: z.object({ researches: z.array(researchOptions), unreadable: z.array(z.string()) }),
  },
  /** `seen` is what the page showed. If that has changed since, nothing is saved. */
  'options.saveWeb': { params: dir.extend({ seen: webSettings, web: webSettings }), result: done },
  'options.removeWeb': { params: dir, result: done },

  /** For each research that works with a browser-only archive. */
  'options.browser': {
    params: nothing,
    result: z.array(dir.extend({ name: z.string(), advice: browserAdvice })),
  },

  'options.connections': { params: nothing, result: z.array(connectionView) },
  /** With an empty `id` it adds one. Otherwise it changes that one, and an empty key keeps the stored key. */
  'options.saveConnection': { params: connectionView.extend({ key: z.string() }), result: connectionView },
  'options.removeConnection': { params: z.object({ id: z.string() }), result: done },

  /** The archives in use, or with a query those whose name or address has it. */
  'options.archives': {
    params: z.object({ query: z.string().max(300) }),
    result: z.object({ archives: z.array(archiveOptions), more: z.int() }),
  },
  /** As typed; an empty one is dropped. */
  'options.saveLimits': {
    params: z.object({ host: z.string(), seconds: z.string(), perHour: z.string(), perSession: z.string() }),
    result: z.object({ invalid: z.array(z.string()) }),
  },

  'options.ownArchives': { params: nothing, result: z.array(ownArchiveForm) },
  /** `invalid` names fields, and has `taken` where a new entry's host has one already. */
  'options.saveArchive': {
    params: ownArchiveForm.extend({ isNew: z.boolean() }),
    result: z.object({ invalid: z.array(z.string()) }),
  },
  'options.removeArchive': { params: z.object({ host: z.string() }), result: done },

  'options.settings': { params: nothing, result: z.record(z.string(), z.string()) },
  /** All of them or, if any is invalid, none. */
  'options.saveSettings': {
    params: z.record(z.string(), z.string()),
    result: z.object({ invalid: z.array(z.string()) }),
  },
};
