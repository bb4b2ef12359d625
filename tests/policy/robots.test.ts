import { existsSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRobots, ROBOTS_MAX_BYTES } from '../../native-host/admission/robots-file.ts';
import { parseAddress } from '../../policy/address.ts';
import { matchesPattern } from '../../policy/path-pattern.ts';
import { NO_ROBOTS, robotsClosingRule } from '../../policy/robots.ts';

const CASES = new URL('../../../shared/data/robots-cases.json', import.meta.url);

const read = (text, encoding = 'utf8') => readRobots(Buffer.from(text, encoding));
const closes = (text, path) =>
  robotsClosingRule(read(text), parseAddress(`https://a.example${path}`)) !== undefined;

test.skipIf(!existsSync(CASES))(
  "Google's standard cases pass, but for three that differ from RFC 9309",
  () => {
    const outcomes = JSON.parse(readFileSync(CASES, 'utf8')).flatMap(({ topic, robotsBase64, cases }) => {
      const file = Buffer.from(robotsBase64, 'base64').toString('latin1');
      return cases
        .filter(({ googleOnly }) => !googleOnly)
        .map(({ url, agent, allowed }) => {
          const robots = read(file.replace(new RegExp(`(?<=agent:? )${agent}\\b`, 'gi'), 'strom'), 'latin1');
          const closed = robots.closesSite || robotsClosingRule(robots, parseAddress(url)) !== undefined;
          return { topic, url, agrees: closed !== allowed };
        });
    });
    const differing = outcomes.filter(({ agrees }) => !agrees);
    expect(differing).toEqual(
      Array(3).fill(expect.objectContaining({ topic: expect.stringContaining('non-ascii-paths') })),
    );
    expect(outcomes.length - differing.length).toBe(121);
  },
);

test.each([
  ['/secret/', '/%73ecret/a'],
  ['/secret/', '//secret/a'],
  ['/secret/', '/open/%2e%2e%2fsecret/a'],
  ['/~a', '/%7Ea'],
  ['/a[1]|b', '/a[1]|b'],
  ['/*?', '/a?'],
  ['/a%2Ab', '/a*b'],
  ['/a$b', '/a$b'],
  ['*.pdf$', '/a/b.pdf'],
  ['/kněží', '/kn%C4%9B%C5%BE%C3%AD'],
])('Disallow: %s closes %s', (rule, path) =>
  expect(closes(`User-agent: *\nDisallow: ${rule}`, path)).toBe(true),
);

test.each([
  ['User-agent: slowbot\nCrawl-delay: 300\n\nUser-agent: *\nDisallow: /admin', 0],
  ['User-agent: *\nCrawl-delay: 2,5\nUser-agent: other\nCrawl-delay: 300\nDisallow: /a', 2.5],
  ['User-agent: other\nSitemap: /map\nUser-agent: *\nDisallow:\nCrawl-delay 10s', 10],
  ['User-agent: *\nCrawl-delay: 30\n\nUser-agent: strom-guard/1\nCrawl-delay: 3', 3],
  ['User-agent: strom\nCrawl-delay: 3\n\nUser-agent: ClaudeBot\nCrawl-delay: 20', 20],
  ['User-agent: *\nCrawl-delay: 30\nCrawl-delay: 3', 30],
  ['User-agent: *\nCrawl-delay: 30\nDisallow: /a\n\nUser-agent: *\nCrawl-delay: 3', 30],
  ['User-agent: *\nCrawl-delay: 1e999', 86_400],
])('the Crawl-delay of %j is %d s', (text, seconds) => expect(read(text).crawlDelaySeconds).toBe(seconds));

test('a Crawl-delay between two agent lines does not free the first from the rules below', () => {
  expect(closes('User-agent: strom\nCrawl-delay: 1\nUser-agent: other\nDisallow: /a', '/a')).toBe(true);
});

test('a closure with an exception closes paths, not the site', () => {
  const text = 'User-agent: *\nDisallow: /\nAllow: /open/';
  expect([read(text).closesSite, closes(text, '/open/1'), closes(text, '/other')]).toEqual([
    false,
    false,
    true,
  ]);
});

test.each([
  ['a BOM and CRLF', '\ufeffUser-agent: *\r\nDisallow: /\r\n', 'utf8'],
  ['UTF-16', '\ufeffUser-agent: *\r\nDisallow: /\r\n', 'utf16le'],
  ['CR, odd case and comments', '# é\rUSER-AGENT : * # all\r  disallow:/ \r', 'latin1'],
])('a file with %s is read', (_, text, encoding) => expect(read(text, encoding).closesSite).toBe(true));

test('500 KiB are read, and no line in half', () => {
  const padded = (size, line) => `User-agent: *\nDisallow: /a\n#`.padEnd(size, '.') + `\n${line}\n`;
  expect(closes(padded(500 * 1024 - 20, 'Disallow: /b'), '/b')).toBe(true);
  expect(closes(padded(ROBOTS_MAX_BYTES - 10, 'Allow: /a/open'), '/a/other')).toBe(true);
});

// What a backtracking matcher or an uncapped reader would not finish in the test's time. The benchmark times them.
test('50 MB, an HTML page and a pattern with 1,000 stars each get their answer', () => {
  expect(closes(`User-agent: *\n${'Disallow: /closed/\n'.repeat(2_700_000)}`, '/closed/1')).toBe(true);
  expect(read(`<!doctype html><title>Home</title>${'<p>user-agent'.repeat(50_000)}`)).toEqual(NO_ROBOTS);
  const stars = `User-agent: *\nDisallow: /${'*a'.repeat(1000)}*b$`;
  expect([closes(stars, `/${'a'.repeat(5000)}`), closes(stars, `/${'a'.repeat(5000)}b`)]).toEqual([
    false,
    true,
  ]);
});

test('so do a group of thousands of names, a line of blanks, and rules too costly to try, which close', () => {
  const crowd = 'User-agent: *\n'.repeat(18_000) + 'Crawl-delay: 4\n'.repeat(17_000);
  expect(read(crowd).crawlDelaySeconds).toBe(4);
  expect(read(`User-agent:${' '.repeat(500_000)}`)).toEqual(NO_ROBOTS);
  const costly = Array.from({ length: 700 }, (_, stars) => `Disallow: /${'*a'.repeat(stars)}*b*a`).join('\n');
  expect(closes(`User-agent: *\n${costly}`, `/${'a'.repeat(30_000)}b`)).toBe(true);
  expect(closes(`User-agent: *\n${costly}`, '/aaab')).toBe(false);
});

test('forbidden paths and robots.txt match as the regular expressions that they stand for', () => {
  const text = (...units) => fc.string({ unit: fc.constantFrom(...units), maxLength: 8 });
  fc.assert(
    fc.property(
      text('a', 'b', '/', '*'),
      fc.constantFrom('', '$'),
      text('a', 'b', '/'),
      (pattern, end, path) => {
        const expression = new RegExp(`^${pattern.replaceAll('*', '.*')}${end}`);
        expect(matchesPattern(pattern + end, path)).toBe(expression.test(path));
        expect(closes(`User-agent: *\nDisallow: /x?${pattern}${end}`, `/x?${path}`)).toBe(
          expression.test(path),
        );
      },
    ),
    { seed: 1, numRuns: 3000 },
  );
});

test('fuzz: any bytes are read, and rules added to a group that only closes open nothing', () => {
  const piece = fc.constantFrom(
    'User-agent:',
    'Disallow:',
    'Crawl-delay:',
    '*',
    '$',
    '/',
    '%',
    '%2f',
    'é',
    '\n',
    '\r',
    '#',
    '\0',
    ' ',
    '-1',
    '1e999',
    'ClaudeBot',
  );
  fc.assert(
    fc.property(
      fc.uint8Array({ maxLength: 200 }),
      fc.string({ unit: piece, maxLength: 40 }),
      (bytes, noise) => {
        expect(readRobots(Buffer.from(bytes)).crawlDelaySeconds).toBe(0);
        const text = `User-agent: *\nDisallow: /secret\n${noise}`;
        expect(closes(text, '/secret/1')).toBe(true);
        expect(read(text).crawlDelaySeconds).toSatisfy((seconds) => seconds >= 0 && seconds <= 86_400);
      },
    ),
    { seed: 2, numRuns: 1500 },
  );
});
