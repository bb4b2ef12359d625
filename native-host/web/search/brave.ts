import * as z from 'zod';
import type { Provider } from './provider.ts';

/** Brave refuses every other country, Czechia and Slovakia among them. */
const COUNTRIES =
  'ar at au be br ca ch cl cn de dk es fi fr gb gr hk id in it jp kr mx my nl no nz ph pl pt ru sa se tr tw us za';

const altered = z.object({ query: z.object({ altered: z.string() }) });
const results = z.object({
  web: z
    .object({
      results: z.array(z.object({ title: z.string(), url: z.string(), description: z.string().nullish() })),
    })
    .nullish(),
});
const failure = z.object({ error: z.object({ code: z.string().optional(), detail: z.string().optional() }) });

/** Where Brave's name for a language is not its ISO code. */
function languageOf(language: string, region: string): string {
  const names: Record<string, string> = {
    ja: 'jp',
    nn: 'nb',
    no: 'nb',
    pt: region === 'br' ? 'pt-br' : 'pt-pt',
    zh: ['hk', 'mo', 'tw'].includes(region) ? 'zh-hant' : 'zh-hans',
  };
  return names[language] ?? language;
}

export const brave: Provider = {
  pages: 10,
  request(query, page, { language, region }, key) {
    const parameters = new URLSearchParams({
      q: query,
      count: '10',
      offset: String(page - 1),
      // Otherwise it searches for a common word in place of a rare surname.
      spellcheck: 'false',
      search_lang: languageOf(language, region),
      country: COUNTRIES.split(' ').includes(region) ? region.toUpperCase() : 'ALL',
    });
    return {
      url: `https://api.search.brave.com/res/v1/web/search?${parameters.toString()}`,
      headers: { 'x-subscription-token': key },
    };
  },
  hits(answer) {
    const { data } = results.safeParse(answer);
    return (
      data &&
      (data.web?.results ?? []).map(({ title, url, description }) => ({
        title,
        url,
        snippet: description ?? '',
      }))
    );
  },
  rewritten: (answer) => altered.safeParse(answer).data?.query.altered,
  trouble(status, answer) {
    const { code = '', detail = '' } = failure.safeParse(answer).data?.error ?? {};
    if (code === 'QUOTA_LIMITED' || status === 402) return 'quota';
    if (status === 429) return 'rate-limited';
    // 422 is also its answer to a parameter that it does not take.
    const ofKey = status === 422 && (code !== 'VALIDATION' || /token/i.test(detail));
    return ofKey || status === 401 || status === 403 ? 'bad-key' : undefined;
  },
};
