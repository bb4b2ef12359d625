import * as z from 'zod';

export const SEARCH_PROVIDERS = ['brave', 'staan'] as const;
export type ProviderName = (typeof SEARCH_PROVIDERS)[number];

/** A search connection as anyone may see it. Its key is in no message that leaves the host. */
export const connectionView = z.object({
  id: z.string(),
  provider: z.enum(SEARCH_PROVIDERS),
  language: z.string(),
  region: z.string(),
});
export type ConnectionView = z.infer<typeof connectionView>;

/** From the freest to the strictest. */
export const FOLDER_MODES = ['write', 'confirm', 'read-only'] as const;

/** A folder that fetched files may go to. */
export const webFolder = z.object({ path: z.string(), mode: z.enum(FOLDER_MODES) });
export type WebFolder = z.infer<typeof webFolder>;

/** A research's web access as the human edits it. */
export const webSettings = z.object({
  fetch: z.boolean(),
  sites: z.union([z.literal('all'), z.array(z.string())]),
  askFetch: z.boolean(),
  search: z.boolean(),
  askSearch: z.boolean(),
  connection: z.string().nullable(),
  folders: z.array(webFolder),
});
export type WebSettings = z.infer<typeof webSettings>;
