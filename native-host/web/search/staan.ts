import * as z from 'zod';
import type { Provider } from './provider.ts';

const altered = z.object({ query: z.object({ altered_query: z.string() }) });
const results = z.object({
  web: z
    .object({
      results: z.array(z.object({ title: z.string(), url: z.string(), snippet: z.string().nullish() })),
    })
    .nullish(),
});

export const staan: Provider = {
  pages: 4,
  request(query, page, { language, region }, key) {
    const parameters = new URLSearchParams({
      q: query,
      // Without it, Staan searches in French.
      market: `${language}-${region}`,
      offset: String(10 * (page - 1)),
    });
    return {
      url: `https://api.staan.ai/v2/search/web?${parameters.toString()}`,
      headers: { authorization: `Bearer ${key}` },
    };
  },
  hits(answer) {
    const { data } = results.safeParse(answer);
    return data && (data.web?.results ?? []).map((hit) => ({ ...hit, snippet: hit.snippet ?? '' }));
  },
  // It has no switch against that.
  rewritten: (answer) => altered.safeParse(answer).data?.query.altered_query,
  trouble(status, answer) {
    const ofQuota = /quota|credit/i.test(JSON.stringify(answer ?? ''));
    if (status === 402 || (ofQuota && (status === 429 || status === 403))) return 'quota';
    if (status === 429) return 'rate-limited';
    return status === 401 || status === 403 ? 'bad-key' : undefined;
  },
};
