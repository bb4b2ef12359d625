import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import {
  CONNECTIONS_FILE,
  removeConnection,
  storeConnection,
} from '../../../native-host/web/search-connections.ts';
import { PROVIDERS } from '../../../native-host/web/search/providers.ts';
import { searchWeb } from '../../../native-host/web/search/search.ts';
import { worded } from '../../../policy/advice.ts';
import { takesLocale } from '../../../protocol/web-settings.ts';
import { startArchive } from '../../practice/archive.ts';
import {
  BRAVE,
  BRAVE_LANGUAGES,
  GOOD_KEY,
  serveSearchServices,
  STAAN,
  STAAN_MARKETS,
} from '../../practice/search-services.ts';
import { codeOf, redirectTo, webDesk } from '../../rig/web-desk.ts';

let archive;
beforeAll(async () => serveSearchServices((archive = await startArchive())));
afterAll(() => archive.close());

async function connected(provider, { key = GOOD_KEY, language = 'en', region = 'us' } = {}) {
  const desk = webDesk(archive);
  storeConnection(desk.machine, { id: 'mine', provider, language, region }, key, false);
  await desk.humanSets({ connection: 'mine' });
  return { ...desk, desk, search: (query, page) => searchWeb(desk.caller(), query, page) };
}
const sent = () => Object.fromEntries(new URL(archive.log.at(-1).path, 'https://x').searchParams);

describe.each([
  ['brave', BRAVE],
  ['staan', STAAN],
])('%s', (provider, host) => {
  test('gives titles, links and snippets with their tiers, whatever fetch may do', async () => {
    const { desk, search } = await connected(provider);
    await desk.agentSets({ sites: [], fetch: false });
    const { results } = await search('Novák & syn');
    expect(results).toMatchObject([
      {
        title: 'Matricula: Taufen',
        url: 'https://data.matricula-online.eu/de/',
        snippet: 'Kirchenbücher Novák & Co',
        tier: 'allowed',
      },
      { url: 'https://digi.ceskearchivy.cz/1234', browserOnly: true },
      { tier: 'unknown', archive: null },
    ]);
    expect([sent().q, archive.log.map((entry) => entry.host)]).toEqual(['Novák & syn', [host]]);
  });

  test('each trouble has its own message, and none holds the key', async () => {
    const { machine, search } = await connected(provider);
    const errors = [];
    for (const query of ['quota', 'hurry', 'odd']) errors.push(await search(query).catch((error) => error));
    expect(await search('nothing')).toMatchObject({
      results: [],
      note: expect.stringContaining('no results'),
    });
    storeConnection(
      machine,
      { id: 'mine', provider, language: 'en', region: 'us' },
      'practice-key-old',
      true,
    );
    errors.push(await search('x').catch((error) => error));
    removeConnection(machine, 'mine');
    errors.push(await search('x').catch((error) => error));
    expect(errors.map(({ code }) => code)).toEqual([
      'quota',
      'rate-limited',
      'search-failed',
      'bad-key',
      'connection-gone',
    ]);
    expect(new Set(errors.map(({ message }) => message)).size).toBe(5);
    expect(errors.map(({ message, hint }) => message + worded(hint)).join()).not.toContain('practice-key');
  });

  test('the key follows no redirect', async () => {
    const { search } = await connected(provider);
    archive.route(host, /q=moved/, redirectTo('https://elsewhere.example/'));
    expect([await codeOf(search('moved')), archive.log.length]).toEqual(['search-failed', 1]);
  });
});

test('language, region and page go as each service takes them', async () => {
  await (await connected('brave', { language: 'cs', region: 'CZ' })).search('x', 3);
  expect(sent()).toMatchObject({ search_lang: 'cs', country: 'ALL', offset: '2' });
  await (await connected('brave', { language: 'de', region: 'at' })).search('x');
  expect(sent()).toMatchObject({ search_lang: 'de', country: 'AT' });
  const staan = await connected('staan');
  await staan.search('x', 4);
  expect(sent()).toEqual({ q: 'x', market: 'en-us', offset: '30' });
  expect(await codeOf(staan.search('x', 5))).toBe('usage');
  await expect(connected('staan', { language: 'cs', region: 'cz' })).rejects.toThrow(
    'does not search in cs-cz',
  );
});

test('Brave keeps a rare surname, and Staan, which cannot be told to, is seen to change it', async () => {
  expect(await (await connected('brave')).search('Nowákh Lhota')).toMatchObject({
    rewritten: null,
    note: null,
  });
  expect(sent()).toMatchObject({ q: 'Nowákh Lhota', spellcheck: 'false' });
  const found = await (await connected('staan')).search('Nowákh Lhota');
  expect(found).toMatchObject({
    rewritten: 'Novák Lhota',
    note: expect.stringContaining('"Novák Lhota" instead'),
  });
  expect(found.results).toHaveLength(3);
});

test.each([
  ['brave', 51],
  ['staan', 3],
])('%s takes every language that can be chosen for it', (provider, count) => {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const codes = letters.flatMap((first) => letters.map((second) => first + second));
  const chosen = codes.flatMap((language) =>
    codes
      .filter((region) => takesLocale(provider, `${language}-${region}`))
      .map((region) => ({ language, region })),
  );
  expect(new Set(chosen.map(({ language }) => language)).size).toBe(count);
  const asked = chosen.map(
    (locale) => new URL(PROVIDERS[provider].request('x', 1, locale, 'key').url).searchParams,
  );
  const [name, list] = provider === 'brave' ? ['search_lang', BRAVE_LANGUAGES] : ['market', STAAN_MARKETS];
  expect(
    [...new Set(asked.map((each) => each.get(name)))].filter((each) => !list.split(' ').includes(each)),
  ).toEqual([]);
});

test.each([
  ['brave', 'cz', 'cz'],
  ['brave', 'la', 'it'],
  ['staan', 'en', 'uk'],
])(
  '%s is never asked in %s-%s, even by a connection that an earlier version stored',
  async (provider, language, region) => {
    await expect(connected(provider, { language, region })).rejects.toThrow(
      `does not search in ${language}-${region}`,
    );
    const { machine, search } = await connected(provider);
    const connections = [{ id: 'mine', provider, language, region, key: GOOD_KEY }];
    writeFileSync(join(machine.home, CONNECTIONS_FILE), JSON.stringify({ format: 1, connections }));
    const error = await search('x').catch((thrown) => thrown);
    expect([error.code, archive.log]).toEqual(['search-failed', []]);
    expect(worded(error.hint)).toContain(`web connection add ${provider} --id mine --replace --language`);
  },
);

test('switched off, unconnected, declined or too long, nothing is sent', async () => {
  const { desk, search } = await connected('brave');
  expect(await codeOf(search('word '.repeat(51)))).toBe('usage');
  await desk.agentSets({ askSearch: true });
  expect(await codeOf(search('Novák'))).toBe('declined');
  expect(desk.asked).toEqual([{ topic: 'search', subject: 'Family', value: 'Novák' }]);
  await desk.agentSets({ connection: null });
  expect(await codeOf(search('x'))).toBe('no-connection');
  await desk.agentSets({ search: false });
  expect([await codeOf(search('x')), archive.log]).toEqual(['web-off', []]);
});

test('the key is in one private file, and the research holds only the id', async () => {
  const { machine, research, search } = await connected('brave');
  await search('x');
  const file = join(machine.home, CONNECTIONS_FILE);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(research.web.connection).toBe('mine');
  for (const other of [research.path('research.db'), join(machine.home, 'strom-guard.db-wal')])
    expect(readFileSync(other, 'latin1')).not.toContain(GOOD_KEY);

  const staan = { id: 'mine', provider: 'staan', language: 'en', region: 'us' };
  expect(() => storeConnection(machine, staan, '', true)).toThrow('already');
  writeFileSync(file, `{"key": ${GOOD_KEY}`);
  await expect(search('x')).rejects.toMatchObject({
    code: 'store-damaged',
    message: expect.not.stringContaining('practice'),
  });
});
