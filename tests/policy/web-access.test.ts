import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseAddress } from '../../policy/address.ts';
import {
  namesExactly,
  OPEN_WEB,
  parseAllowList,
  webRefusal,
  widens,
  withoutNewTrust,
} from '../../policy/web-access.ts';

test('a list is read as people paste it, and each bad line is named', () => {
  const lines = [
    '\ufeff Example.COM. ',
    '',
    '*.Třeboň.cz',
    '192.168.1.20',
    'example.com',
    'http://a.cz',
    'a.cz/',
    'a.cz:80',
    '*',
    '*.10.0.0.1',
    'a b',
    '10.7',
    '[::1]',
  ];
  const { sites, problems } = parseAllowList(lines.join('\r\n'));
  expect(sites).toEqual(['example.com', `*.${new URL('http://třeboň.cz').host}`, '192.168.1.20']);
  expect(problems.map(({ line, problem }) => `${line} ${problem}`)).toEqual([
    '6 scheme',
    '7 path',
    '8 port',
    '9 wildcard',
    '10 wildcard',
    '11 not-a-host',
    '12 not-a-host',
    '13 not-a-host',
  ]);
});

test('any text gives only plain hosts, which read the same again', () => {
  const piece = fc.oneof(
    fc.constantFrom(
      '*.',
      '*',
      '.',
      'a',
      'org',
      '10',
      '0x7f',
      ':',
      '/',
      '@',
      '%2a',
      '%2f',
      '\n',
      '\r',
      '\t',
      ' ',
      '＊',
      '。',
      'ß',
      'xn--',
      '\0',
    ),
    fc.string({ unit: 'binary', maxLength: 3 }),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 14 }), (pieces) => {
      const { sites } = parseAllowList(pieces.join(''));
      for (const site of sites) expect(site).toMatch(/^(\*\.)?[a-z0-9_-]+(\.[a-z0-9_-]+)*$/);
      expect(parseAllowList(sites.join('\n'))).toEqual({ sites, problems: [] });
    }),
    { seed: 7, numRuns: 10_000 },
  );
});

const HOSTS = [
  'a.org',
  'b.a.org',
  'c.b.a.org',
  'ba.org',
  'a.org.b.com',
  'nas',
  'nas.local',
  '10.0.0.7',
  '93.184.216.34',
];
const LINES = [...HOSTS, '*.a.org', '*.b.a.org', '*.org', '*.local'];
const access = fc
  .record({
    fetch: fc.boolean(),
    sites: fc.oneof(fc.constant('all'), fc.subarray(LINES), fc.subarray(LINES, { maxLength: 2 })),
    publicOnly: fc.subarray(HOSTS.slice(0, 3)),
  })
  .map((web) => ({ ...OPEN_WEB, ...web }));

test('a list lets through exactly the hosts that its lines name, label by label', () => {
  const covers = (line, host) => {
    const [wanted, labels] = [line, host].map((name) => name.split('.').reverse());
    const wild = wanted.at(-1) === '*';
    return (
      (wild ? labels.length >= wanted.length : labels.length === wanted.length) &&
      wanted.every((label, index) => label === '*' || label === labels[index])
    );
  };
  fc.assert(
    fc.property(
      fc.subarray(LINES),
      fc.constantFrom(...HOSTS),
      fc.constantFrom('', '.', ':8080'),
      (sites, host, end) => {
        const refusal = webRefusal(
          { ...OPEN_WEB, sites },
          parseAddress(`HTTP://u@${host.toUpperCase()}${end}/x`).host,
        );
        expect(refusal !== 'not-on-allow-list').toBe(sites.some((line) => covers(line, host)));
      },
    ),
    { seed: 7, numRuns: 3000 },
  );
});

test('a change that needs no human opens no host, and no internal address', () => {
  let unasked = 0;
  fc.assert(
    fc.property(access, access, fc.boolean(), (before, wish, narrowed) => {
      const after = narrowed ? withoutNewTrust(before, wish) : wish;
      if (widens(before, after)) return;
      unasked++;
      for (const host of HOSTS) {
        if (webRefusal(after, host) === undefined) expect(webRefusal(before, host)).toBeUndefined();
        if (namesExactly(after, host)) expect(namesExactly(before, host)).toBe(true);
      }
    }),
    { seed: 7, numRuns: 5000 },
  );
  expect(unasked).toBeGreaterThan(500);
});
