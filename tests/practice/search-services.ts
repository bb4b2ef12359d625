export const BRAVE = 'api.search.brave.com';
export const STAAN = 'api.staan.ai';
export const GOOD_KEY = 'practice-key-8c1f';

const HITS = [
  [
    'Matricula: Taufen',
    'https://data.matricula-online.eu/de/',
    'Kirchenbücher <strong>Novák</strong> &amp; Co',
  ],
  ['DigiArchiv', 'https://digi.ceskearchivy.cz/1234', 'Matriky'],
  ['A blog', 'https://blog.example/novak', 'Family notes'],
  ['No page', 'javascript:alert(1)', ''],
];

/** From Brave's own MCP server, and from the message with which Staan refuses a market. */
export const BRAVE_LANGUAGES =
  'ar eu bn bg ca zh-hans zh-hant hr cs da nl en en-gb et fi fr gl de el gu he hi hu is it jp kn ko lv lt ms ml mr nb pl pt-br pt-pt pa ro ru sr sk sl es sv ta te th tr uk vi';
export const STAAN_MARKETS = 'fr-fr de-de en-us en-gb en-fr en-ca en-au en-in en-ie en-nz en-za en-sg';

/** A rare surname, and the common one that a service takes it for. */
const corrected = (query) => (query.includes('Nowákh') ? query.replace('Nowákh', 'Novák') : undefined);

/** Brave and Staan as their documentation gives them. The queries `nothing`, `quota` and `hurry` get those answers. */
export function serveSearchServices(archive) {
  const serve = (host, path, reply) =>
    archive.route(host, path, (request, response) => {
      const [status, body] = reply(
        Object.fromEntries(new URL(request.url, 'https://x').searchParams),
        request.headers,
      );
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    });

  serve(
    BRAVE,
    /^\/res\/v1\/web\/search\?/,
    ({ q, country, offset, search_lang = 'en', spellcheck }, headers) => {
      const error = (status, code, detail = '') => [status, { error: { status, code, detail } }];
      const key = headers['x-subscription-token'];
      if (key !== GOOD_KEY) return error(422, 'SUBSCRIPTION_TOKEN_INVALID', `${key} is invalid`);
      if (['CZ', 'SK'].includes(country) || offset > 9 || q === 'odd') return error(422, 'VALIDATION', key);
      if (!BRAVE_LANGUAGES.split(' ').includes(search_lang)) return error(422, 'VALIDATION');
      if (q === 'quota') return error(429, 'QUOTA_LIMITED');
      if (q === 'hurry') return error(429, 'RATE_LIMITED');
      if (q === 'nothing') return [200, { type: 'search' }];
      return [
        200,
        {
          query: { original: q, altered: spellcheck === 'false' ? undefined : corrected(q) },
          web: { results: HITS.map(([title, url, description]) => ({ title, url, description })) },
        },
      ];
    },
  );

  serve(STAAN, /^\/v2\/search\/web\?/, ({ q, market = 'fr-fr', offset = '0' }, { authorization }) => {
    if (authorization !== `Bearer ${GOOD_KEY}`) return [401, { message: `${authorization} is invalid` }];
    if (!STAAN_MARKETS.split(' ').includes(market) || !/^[123]?0$/.test(offset) || q === 'odd')
      return [400, { message: [authorization] }];
    if (q === 'quota') return [402, {}];
    if (q === 'hurry') return [429, {}];
    const results = q === 'nothing' ? [] : HITS.map(([title, url, snippet]) => ({ title, url, snippet }));
    return [200, { query: { q, market, altered_query: corrected(q) }, web: { results } }];
  });
}
