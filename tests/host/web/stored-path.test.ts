import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, sep } from 'node:path';
import fc from 'fast-check';
import { afterAll, expect, test } from 'vitest';
import { placeFor, storedNames, textPathOf } from '../../../native-host/web/stored-path.ts';
import { parseAddress } from '../../../policy/address.ts';

const root = mkdtempSync(join(tmpdir(), 'strom-paths-'));
afterAll(() => rmSync(root, { recursive: true, force: true }));

const AWKWARD = [
  'a',
  'b',
  '',
  '.',
  '..',
  '...',
  '%2e%2e',
  '%252e',
  '..%2f',
  '%5c..',
  '%00',
  '%0a',
  '%ff',
  '%',
  '%zz',
  'CON',
  'nul.txt',
  'a.',
  'a%20',
  'C:',
  '@page',
  '@index',
  'a@folder',
  'a@text.txt',
  '~',
  '%E2%80%AE',
  'ř'.repeat(200),
  'x'.repeat(300),
];
const segment = fc.oneof(
  { weight: 4, arbitrary: fc.constantFrom(...AWKWARD) },
  fc.array(fc.constantFrom(...AWKWARD), { maxLength: 3 }).map((parts) => parts.join('')),
  fc.string({ unit: 'binary', maxLength: 8 }),
);
const addresses = (depth, part = segment) =>
  fc
    .tuple(
      fc.constantFrom('a.example', '[::1]', 'con', 'research.db', `${'h'.repeat(60)}.`.repeat(4)),
      fc.array(part, { maxLength: depth, size: 'max' }),
    )
    .map(([host, parts]) => parseAddress(`https://${host}/${parts.join('/')}`))
    .filter(Boolean);
const INVALID = /^$|[<>:"/\\|?*\p{Cc}\p{Cf}]|^\.|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/iu;
const names = (url) => storedNames(parseAddress(url)).join('/');

test('names are readable, and none is one that a program obeys', () => {
  expect(names('a.example/Matriky/T%C5%99ebo%C5%88 1.pdf?x=1')).toBe('a.example/Matriky/Třeboň 1.pdf');
  expect(names('a.example/')).toBe('a.example/@index');
  expect(names('a.example/.claude/CLAUDE.md')).toBe('a.example/%2Eclaude/@CLAUDE.md');
  expect(names('a.example/research.db')).toBe('a.example/@research.db');
});

test('every name is valid on every file system, and leads nowhere else', () => {
  fc.assert(
    fc.property(addresses(30), (address) => {
      const stored = storedNames(address);
      expect(Buffer.byteLength(stored.join('/'))).toBeLessThanOrEqual(400);
      expect(
        stored.filter((name) => INVALID.test(name) || Buffer.byteLength(textPathOf(name)) >= 255),
      ).toEqual([]);
    }),
    { seed: 7, numRuns: 3000 },
  );
});

test('in any order, different addresses all stay stored inside the folder', () => {
  const near = addresses(
    3,
    fc.constantFrom('a', 'b', '', '@page', '@index', 'a@folder', 'a@text.txt', '..%2f'),
  );
  const several = fc.uniqueArray(fc.oneof(near, addresses(4, fc.constantFrom(...AWKWARD))), {
    minLength: 8,
    maxLength: 14,
    selector: (address) => address.href,
  });
  fc.assert(
    fc.property(several, (all) => {
      const base = mkdtempSync(join(root, 'web-'));
      const places = all.map((address) => {
        const path = placeFor(base, address);
        for (const file of [path, textPathOf(path)]) writeFileSync(file, address.href, { flag: 'wx' });
        return path;
      });
      all.forEach((address, index) => {
        expect(places[index].startsWith(base + sep)).toBe(true);
        expect(placeFor(base, address)).toBe(places[index]);
        expect(readFileSync(places[index], 'utf8')).toBe(address.href);
      });
    }),
    { seed: 7, numRuns: 100 },
  );
});

test('a link in the folder is not followed', () => {
  const [base, outside] = ['base', 'outside'].map((name) => join(root, name));
  for (const folder of [base, outside]) mkdirSync(folder);
  symlinkSync(outside, join(base, 'a.example'));
  writeFileSync(placeFor(base, parseAddress('a.example/x/y')), '');
  expect(readdirSync(outside)).toEqual([]);
});
