import * as z from 'zod';
import { EVIDENCE, REQUEST_CAUSES } from '../policy/logged-request.ts';

const time = z.int().min(-8.64e15).max(8.64e15);

/** What a request belongs to. */
const group = z.object({
  /** page, post, save, download, robots or tool. The ledger's kinds turn, terms and image show as they were. */
  kind: z.string(),
  url: z.string(),
  /** What a save or a download was for, such as `B0001:40-42`. */
  images: z.string().nullable(),
});

const request = z.object({
  method: z.string(),
  url: z.string(),
  status: z.int().nullable(),
  /** Why no answer came. With neither this nor a status, none was seen. */
  failure: z.string().nullable(),
  cause: z.enum(REQUEST_CAUSES),
  evidence: z.enum(EVIDENCE),
});

/** A request as it is written. Its time and key name it, so one that is told again only gains its answer. */
export const requestRecord = request.extend({
  wall: time,
  key: z.string(),
  site: z.string(),
  way: z.string(),
  session: z.string().nullable(),
  partOf: group.extend({ key: z.string() }),
});
export type RequestRecord = z.infer<typeof requestRecord>;
export type RequestGroup = RequestRecord['partOf'];

/** The same as the extension knows it. The host adds the site and the session. */
export const tabRequest = requestRecord
  .omit({ site: true, way: true, session: true })
  .extend({ tabId: z.number(), period: z.string() });
export type TabRequest = z.infer<typeof tabRequest>;

/** A request as it is read. */
export const loggedRequest = request.extend({
  time: z.string(),
  site: z.string(),
  way: z.string(),
  session: z.string().nullable(),
  partOf: group.extend({ id: z.int() }),
});
export type LoggedRequest = z.infer<typeof loggedRequest>;

/** The requests of one page or save, to one site and on one day. */
export const loggedGroup = group.extend({
  id: z.int(),
  time: z.string(),
  way: z.string(),
  requests: z.int(),
  /** Those among them that may not have left. */
  unseen: z.int(),
  /** Those that failed, or were answered with an error. */
  troubles: z.int(),
});
export type LoggedGroup = z.infer<typeof loggedGroup>;
