import * as z from 'zod';

export const SEARCH_PROVIDERS = ['brave', 'staan'] as const;
export type ProviderName = (typeof SEARCH_PROVIDERS)[number];

export const PROVIDER_NAMES: Record<ProviderName, string> = { brave: 'Brave Search', staan: 'Staan' };

const USUAL_LOCALES =
  'en-us en-gb en-ca en-au de-de de-at de-ch cs-cz sk-sk pl-pl hu-hu sl-si fr-fr it-it nl-nl uk-ua';

/** Each service refuses what is not on its list. Brave has its own names for a few of these. */
const BRAVE_LANGUAGES =
  'ar bg bn ca cs da de el en es et eu fi fr gl gu he hi hr hu is it ja jp kn ko lt lv ml mr ms nb nl nn no pa pl pt ro ru sk sl sr sv ta te th tr uk vi zh';
const STAAN_MARKETS = 'de-de fr-fr en-us en-gb en-au en-ca en-fr en-ie en-in en-nz en-sg en-za';

/** Whether the service searches in a language and region, written like `de-de`. */
export function takesLocale(provider: ProviderName, locale: string): boolean {
  return provider === 'staan'
    ? STAAN_MARKETS.split(' ').includes(locale)
    : BRAVE_LANGUAGES.split(' ').includes(locale.slice(0, locale.indexOf('-')));
}

/** Those to choose from on a page. */
export function localesOf(provider: ProviderName): string[] {
  return USUAL_LOCALES.split(' ').filter((locale) => takesLocale(provider, locale));
}

/** A key as it was pasted, without the spaces and quotes around it. */
export function keyOf(pasted: string): string | undefined {
  const key = pasted.trim().replace(/^(["'])(.*)\1$/, '$2');
  return /^[!-~]{1,2000}$/.test(key) ? key : undefined;
}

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
const webFolder = z.object({ path: z.string(), mode: z.enum(FOLDER_MODES) });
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
