import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { judgeStored } from '../../native-host/admission/judge.ts';
import { isArchive } from '../../native-host/admission/knowledge.ts';
import { rulebookOf } from '../../native-host/admission/rulebook.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { storePermission } from '../../native-host/store/permissions.ts';
import { parseAddress } from '../../policy/address.ts';
import { readGateAddress, sessionRules } from '../../policy/browser-rules.ts';
import { BURSTS, spend } from '../../policy/burst.ts';
import { noticePage } from '../../policy/notice-page.ts';
import { indexSiteRules, pageRequestRefusal } from '../../policy/page-request.ts';
import { pictureOf } from '../../policy/picture.ts';
import { SPELLINGS } from '../practice/routes.ts';

const GATE = 'http://127.0.0.1:9/token/';
const machine = new Machine(mkdtempSync(join(tmpdir(), 'strom-')));
afterAll(() => {
  machine.db.close();
  rmSync(machine.home, { recursive: true });
});
const requester = { machine, env: {} };
storePermission(machine, 'mza.cz', { way: 'browser', detail: 'readable' });
storePermission(machine, 'szukajwarchiwach.gov.pl', { way: 'manual', detail: 'readable' });
const book = rulebookOf(requester, GATE);

const addresses = fc
  .tuple(
    fc.constantFrom(...book.sites),
    fc.constantFrom(
      (host) => host,
      (host) => `sub.${host}`,
      (host) => host.replace(/^www\./, ''),
      (host) => host.replace(/^www\./, 'other.'),
      (host) => `not${host}`,
    ),
    fc.nat(),
    fc.constantFrom('/secret/', ...SPELLINGS),
    fc.constantFrom('', 'book', '1.jpg', '?pg=2'),
  )
  .map(([site, rename, index, spelling, end]) => {
    const paths = [...site.forbiddenPaths.map((path) => path.replace(/[*$]/g, 'x')), '/open/'];
    const path = paths[index % paths.length];
    return parseAddress(
      `https://${rename(site.scope)}${index % 3 ? path : spelling.replace('secret', path.slice(1))}${end}`,
    );
  });

test("the browser's rules for a page's own requests agree with the decision on random addresses", () => {
  const rulesAt = indexSiteRules(book.sites);
  const seen = new Set();
  fc.assert(
    fc.property(addresses, fc.boolean(), (address, isImage) => {
      const verdict = judgeStored(requester, {
        url: address.href,
        way: 'browser',
        image: isImage,
        uncounted: true,
      });
      const refused = pageRequestRefusal(rulesAt, { address, isImage, pageHosts: [] });
      expect(refused !== undefined).toBe(isArchive(machine, address.host) && verdict.outcome === 'deny');
      seen.add(refused);
    }),
    { seed: 1, numRuns: 3000 },
  );
  expect(seen.size).toBe(4);
});

test("Chrome's rules hold a new tab for exactly the listed archives", () => {
  const rules = sessionRules(book, {
    agentActive: true,
    human: [1],
    doubtful: [],
    watched: [],
    unwatched: [],
    agentHosts: [],
  });
  const holding = rules.map((rule) => rule.condition).filter((condition) => condition.excludedTabIds);
  fc.assert(
    fc.property(addresses, ({ host, href }) => {
      const held = holding.some(
        ({ requestDomains, regexFilter }) =>
          requestDomains.some((domain) => `.${host}`.endsWith(`.${domain}`)) &&
          new RegExp(regexFilter).test(href),
      );
      expect(held).toBe(isArchive(machine, host));
    }),
    { seed: 2, numRuns: 3000 },
  );
});

test('only an address under one of our gates, holding a web address, is read as held', () => {
  expect(readGateAddress([GATE], `${GATE}new?https://a.test/?b#c`)).toEqual({
    cause: 'new',
    url: 'https://a.test/?b#c',
  });
  expect(readGateAddress([GATE], `${GATE}new?javascript:alert(1)`)).toBeUndefined();
  expect(readGateAddress([GATE], 'http://127.0.0.1:9/guess/new?https://a.test/')).toBeUndefined();
});

test('a burst ends at its limit and refills at its rate', () => {
  let allowance;
  for (let request = 0; request < BURSTS.data.atOnce; request++) allowance = spend('data', allowance, 0);
  expect(allowance).toBeDefined();
  expect(spend('data', allowance, 499)).toBeUndefined();
  expect(spend('data', allowance, 500)).toBeDefined();
});

test.each([
  ['/iiif/7/info.json', '/iiif/7/0,0,512,512/512,/0/default.jpg', '/iiif/8/info.json'],
  ['/7.dzi', '/7_files/12/3_4.jpg', '/8_files/12/3_4.jpg'],
  ['/7/ImageProperties.xml', '/7/TileGroup0/2-1-1.jpg', '/8/TileGroup0/2-1-1.jpg'],
  ['/iip?FIF=7.tif&obj=Max-size', '/iip?FIF=7.tif&JTL=3,12', '/iip?FIF=8.tif&JTL=3,12'],
])('%s and its tiles are one picture', (...paths) => {
  const [description, tile, other] = paths.map((path) => pictureOf(parseAddress(`a.test${path}`)).id);
  expect(tile).toBe(description);
  expect(other).not.toBe(description);
});

test.each(['/matriky/12/345/00', '/catalogo/', '/lexicon/'])(
  'two scans under %s are two pictures',
  (folder) => {
    const [one, other] = ['40.jpg', '41.jpg'].map(
      (name) => pictureOf(parseAddress(`a.test${folder}${name}`)).id,
    );
    expect(one).not.toBe(other);
  },
);

test.each([
  ['/getImage?page=7&thumb=0', true],
  ['/getImage?page=7&thumb=1', false],
  ['/karty/0042.gif', true],
  ['/spacer.gif', false],
])('%s is a picture of its own: %s', (path, isPicture) => {
  expect(pictureOf(parseAddress(`a.test${path}`)) !== undefined).toBe(isPicture);
});

test('an address stays text on a refusal page', () => {
  const hostile = '<script>alert(1)</script>';
  expect(noticePage({ title: hostile, reason: hostile, advice: hostile, url: hostile })).not.toContain(
    '<script',
  );
});
