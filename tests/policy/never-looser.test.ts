import fc from 'fast-check';
import { expect, test } from 'vitest';
import shipped from '../../assets/archives.json';
import { MAX_ADDRESS_LENGTH, parseAddress } from '../../policy/address.ts';
import { indexArchives } from '../../policy/archive-list.ts';
import { decide } from '../../policy/decision.ts';
import { looseningFields } from '../../policy/own-entry.ts';
import { readRobots } from '../../native-host/admission/robots-file.ts';
import { profileOf } from '../../policy/site-profile.ts';
import { isStricter, TIERS } from '../../policy/tier.ts';
import { WAYS } from '../../policy/verdict.ts';

const SHIPPED = indexArchives(shipped.entries);
const NO_FACTS = { noted: [], robots: [], robotsUnreadable: false, refusedClient: false };

/** Judges a request that comes one second after another. */
function verdictOf(url, way, { list = SHIPPED, facts = NO_FACTS, permission }) {
  const knowledge = {
    list,
    factsOf: () => facts,
    registrableDomain: (host) => host.split('.').slice(-2).join('.'),
  };
  const { ruling, judged } = decide({ url, way }, ({ host }) => ({
    profile: profileOf(host, knowledge),
    permission: permission && { way: permission, detail: 'readable' },
    termsFetchesToday: 0,
    tally: { now: 1000, slots: [0], opens: [0], sessionRequests: 1, beyondLimit: 'unasked' },
    pace: { humanSeconds: 10, humanPerHour: 120, perSession: 30, site: {} },
    unattended: true,
  }));
  return { ...ruling, tier: judged?.profile.tier, site: judged?.profile.site };
}

const delayOf = (verdict) => (verdict.outcome === 'deny' ? Infinity : (verdict.waitMs ?? 0));
const maybe = (...values) => fc.constantFrom(undefined, ...values);
const way = fc.constantFrom(...WAYS);
const permission = maybe('slow', 'browser', 'manual');

const HOSTS = [
  'a.example',
  'www.a.example',
  'img.a.example',
  'mza.cz',
  'data.matricula-online.eu',
  'www.gda.bayern.de',
  'archion.de',
];
const ROBOTS = [
  'Disallow: /',
  'Disallow: /book',
  'Crawl-delay: 20',
  'Disallow: /\nAllow: /book',
  'Disallow: /\nUser-agent: ClaudeBot',
];
const tier = fc.constantFrom(...TIERS);
const source = fc.oneof(
  fc.record({ noted: fc.record({ kind: fc.constantFrom('record', 'seen'), tier }) }),
  fc.record({ robots: fc.constantFrom(...ROBOTS) }),
  fc.constantFrom({ refusedClient: true }, { robotsUnreadable: true }),
  fc.record({
    entry: fc.record({
      host: fc.constantFrom(...HOSTS),
      tier,
      browserOnly: maybe(true),
      automatedUse: maybe(undefined, true),
      pace: maybe({ seconds: 3 }, { perHour: 1 }),
      forbiddenPaths: maybe(['/book'], ['/']),
      imagesFrom: maybe(undefined, ['img.a.example']),
    }),
  }),
);

function worldOf(sources) {
  const own = sources.flatMap(({ entry }) => (entry ? [{ ...entry, own: true }] : []));
  const facts = {
    noted: sources.flatMap(({ noted }) => noted ?? []),
    robots: sources.flatMap(({ robots }) =>
      robots ? [readRobots(Buffer.from(`User-agent: *\n${robots}`))] : [],
    ),
    robotsUnreadable: sources.some((each) => each.robotsUnreadable),
    refusedClient: sources.some((each) => each.refusedClient),
  };
  return {
    list: indexArchives([
      ...shipped.entries.filter(({ host }) => /mza|matricula|gda|archion/.test(host)),
      ...own,
    ]),
    facts,
  };
}

test('adding a source never loosens a verdict, short of an entry that needs the human', () => {
  const url = fc
    .tuple(fc.constantFrom(...HOSTS), fc.constantFrom('/', '/book/1', '/1.jpg'))
    .map((parts) => parts.join(''));
  const outcomes = new Set();
  fc.assert(
    fc.property(
      fc.array(source, { maxLength: 3 }),
      source,
      url,
      way,
      permission,
      (sources, added, url, way, permission) => {
        fc.pre(!added.entry || looseningFields(SHIPPED, undefined, added.entry, false).length === 0);
        const [before, after] = [sources, [...sources, added]].map((each) =>
          verdictOf(url, way, { ...worldOf(each), permission }),
        );
        outcomes.add(`${before.outcome} ${after.outcome}`);
        expect(delayOf(after)).toBeGreaterThanOrEqual(delayOf(before));
        expect(isStricter(before.tier, after.tier)).toBe(false);
        expect(after.site).toBe(before.site);
      },
    ),
    { seed: 1, numRuns: 6000 },
  );
  expect([...outcomes]).toEqual(
    expect.arrayContaining(['allow allow', 'allow wait', 'allow deny', 'wait deny']),
  );
});

const escaped = (character) => `%${character.charCodeAt(0).toString(16)}`;
const nth = (text, pattern, n, replace) => {
  const found = [...text.matchAll(pattern)];
  const at = found[n % found.length];
  return at ? text.slice(0, at.index) + replace(at[0]) + text.slice(at.index + at[0].length) : text;
};

/** Each changes how an address is written, and not what a server may take it for. */
const RESPELLINGS = [
  () => ({ scheme: '' }),
  () => ({ scheme: 'HTTP://' }),
  () => ({ scheme: 'https://user:secret@' }),
  () => ({ scheme: ' https:\\\\' }),
  () => ({ port: ':8443' }),
  () => ({ fragment: '#top' }),
  ({ host }) => ({ host: host.toUpperCase() }),
  ({ host }) => ({ host: `${host.replace(/\.$/, '')}.` }),
  ({ host }, n) => ({
    host: nth(host, /[a-z]/g, n, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0)),
  }),
  ({ path }, n) => ({ path: nth(path, /(?<!%.?)[a-z]/g, n, escaped) }),
  ({ path }, n) => ({ path: nth(path, /[a-z]/g, n, (letter) => letter.toUpperCase()) }),
  ({ path }, n) => ({ path: nth(path, /\//g, n, () => ['//', '\\', '/./', '/x/../', '/x/%2e%2e/'][n % 5]) }),
  ({ path }, n) => ({
    path: nth(path, /(?<=[a-z]{2})\/(?!.*(?:\.\.|%2e))/gi, n, () => [';jsessionid=1/', '%2F', '%5c'][n % 3]),
  }),
  ({ path }) => ({ path: path.replace(/(?<=[a-z])\/$/, '') }),
  ({ query }) => ({ query: `?lang=%zz${query.replace('?', '&')}` }),
];

test('no respelling of an address loosens its verdict', () => {
  const closedPaths = shipped.entries.flatMap(({ host, forbiddenPaths = [] }) =>
    forbiddenPaths.map((pattern) => [host, pattern.replaceAll('*', 'de').replace('$', '')]),
  );
  const others = shipped.entries.flatMap(({ host }) => [
    [host, '/book/'],
    [host, '/scan/1.jpg'],
  ]);
  const place = fc.oneof(fc.constantFrom(...closedPaths), fc.constantFrom(...others));
  const steps = fc.array(fc.tuple(fc.constantFrom(...RESPELLINGS), fc.nat(50)), {
    minLength: 1,
    maxLength: 4,
  });
  const written = ({ scheme, host, port, path, query, fragment }) =>
    scheme + host + port + path + query + fragment;
  fc.assert(
    fc.property(place, steps, way, permission, ([host, rest], steps, way, permission) => {
      const [path, query = ''] = rest.split(/(?=\?)/);
      const plain = { scheme: 'https://', host, port: '', path, query, fragment: '' };
      const odd = steps.reduce((parts, [respell, n]) => ({ ...parts, ...respell(parts, n) }), plain);
      const [before, after] = [plain, odd].map((parts) => verdictOf(written(parts), way, { permission }));
      expect(after.site, written(odd)).toBe(before.site);
      expect(delayOf(after), written(odd)).toBeGreaterThanOrEqual(delayOf(before));
    }),
    { seed: 2, numRuns: 6000 },
  );
});

test('fuzz: any text gets a verdict, and an address is read the same a second time', () => {
  const piece = fc.constantFrom(
    ...'/\\.:@?#%;[]* \t\0'.split(''),
    'https://',
    'mza.cz',
    '%2e',
    '%zz',
    '%ff',
    '..',
    'ř',
    '\ud800',
    '。',
    'xn--',
    '0x7f',
    '1',
  );
  fc.assert(
    fc.property(
      fc.oneof(fc.string({ unit: piece, maxLength: 14 }), fc.string({ unit: 'binary' })),
      way,
      (text, way) => {
        for (const url of [text, `https://${text}`]) {
          const address = parseAddress(url);
          expect(verdictOf(url, way, {}).code === 'bad-address').toBe(address === undefined);
          if (address) expect(parseAddress(address.href)?.href).toBe(address.href);
        }
        expect(verdictOf(`https://familysearch.org/a${text}`, way, {}).code).toBe('forbidden');
      },
    ),
    { seed: 3, numRuns: 4000 },
  );
});

test('the longest address is judged, and a longer one refused', () => {
  const long = (length) => 'https://mza.cz/scitacioperaty/'.padEnd(length, '%25/.;');
  expect(verdictOf(long(MAX_ADDRESS_LENGTH), 'browser', {}).code).toBe('forbidden-path');
  expect(verdictOf(long(MAX_ADDRESS_LENGTH + 1), 'browser', {}).code).toBe('bad-address');
  expect(verdictOf(`https://${'a.'.repeat(15_000)}example/`, 'fetch', {}).code).toBe('bad-address');
});
