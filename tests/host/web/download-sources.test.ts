import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readAddressList } from '../../../native-host/scans/download/address-list.ts';
import { fillTemplate } from '../../../native-host/scans/download/address-template.ts';
import { imageAddress, imageInfoOf } from '../../../native-host/scans/download/iiif-image.ts';
import { listIn } from '../../../native-host/scans/download/list-text.ts';

const [A, B] = ['https://a.example/full/800,/0/default.jpg', 'https://a.example/b?x=1;y=2'];

describe('a list of addresses', () => {
  test.each([
    `40 ${A}\n41 ${B}`,
    `# book 7\r\n\r\n41\t${B}\r\n040\t${A}\r\n`,
    `Taufen 1784\nimage;url\n40;${A};;\n;;\n41;"${B}"`,
    `"40","${A}"\n"41","${B}"`,
    `"${A}",40\n${B} 41`,
    `${A}\r${B}`,
    `url,Bild,year\n"${A}",40,1784\n${B},41,1785`,
    `${A},40\n${B} 41`,
    `image;note;url\r\n40;"faded,\n""41"" in pencil";${A}\r\n41;;"${B}"`,
  ])('%j', (text) => {
    expect(Object.fromEntries(readAddressList(text, ['40', '41']).addresses)).toEqual({ 40: A, 41: B });
  });

  test.each([
    [`${A}\n${B}\n${A}`, '3 addresses without numbers, for 2'],
    [`40 ${A}\n${B}`, 'Line 2 of the list has no number'],
    [`${A}\nmissing\n${B}`, 'Line 2 of the list has no address'],
    [`40 ${A}\n40 ${B}`, 'second address'],
    [`1;40;${A}`, '"1 40" where'],
    [`#N/A,${A}`, '"#N/A" where'],
    [`image;note;url\n40;"two\nlines";${A}\n41`, 'Line 4 of the list has no address'],
    ['', 'no address'],
  ])('%j is refused, not guessed at', (text, words) => {
    expect(() => readAddressList(text, ['40', '41'])).toThrow(words);
  });
});

test('a template gives the number, padded or as the position in the viewer', () => {
  expect(fillTemplate('a.example/{n}/{n:4}/%7Bn%7D?p={position}&i={index:03}', '40', 2)).toBe(
    'a.example/40/0040/40?p=42&i=041',
  );
  expect(fillTemplate('a.example/{n:3}.jpg', '9a', 2)).toBe('a.example/009a.jpg');
  expect(() => fillTemplate('a.example/{position}', '9a', 0)).toThrow('has no {position}');
  expect(() => fillTemplate('a.example/{book}/{n}', '9', 0)).toThrow('not known');
  expect(() => fillTemplate('a.example/view#{n}', '9', 0)).toThrow('same request');
});

describe('a manifest', () => {
  const canvas = (label, ...items) => ({ label: { de: [label] }, items: [{ items }] });
  const image = (id, more = {}) => ({ id, type: 'Image', ...more });
  const login = { id: '/login', type: 'AuthCookieService1' };
  const list = listIn(
    JSON.stringify({
      items: [
        canvas('cover'),
        canvas('1', { body: { type: 'Choice', items: [image('/plain.jpg'), image('/uv.jpg')] } }),
        canvas(
          '1a',
          { body: image('/slip.jpg'), target: 'c#xywh=0,0,9,9' },
          { body: image('/page.jpg'), target: 'c' },
        ),
        canvas('2', {
          body: image('/small.jpg', { service: [login, { '@id': '/iiif/2/', '@type': 'ImageService2' }] }),
        }),
      ],
    }),
    'https://a.example/m',
  );

  test('keeps each page in its place, and takes its whole, first image', () => {
    expect(['1', '2', '3', '4'].map((number) => list.targetOf(number, 0)?.url.slice(17))).toEqual([
      undefined,
      '/plain.jpg',
      '/page.jpg',
      '/iiif/2',
    ]);
    expect([list.targetOf('1', 1), list.targetOf('1a', 1), list.targetOf('0', 0)]).toEqual([
      list.targetOf('2', 0),
      list.targetOf('3', 0),
      undefined,
    ]);
  });

  test('of any other shape is refused in words', () => {
    expect(() => listIn('{"type":"Collection","items":[{}]}', undefined)).toThrow('collection');
    expect(() => listIn('{"items":[{},]}', undefined)).toThrow('not JSON');
    const key = fc.constantFrom(
      'items',
      'sequences',
      'canvases',
      'images',
      'body',
      'resource',
      'service',
      'id',
      'type',
      'label',
      'profile',
    );
    fc.assert(
      fc.property(fc.object({ key, maxDepth: 7 }), (value) => {
        try {
          listIn(JSON.stringify(value), 'https://a.example/');
        } catch (error) {
          expect(error.code).toBe('bad-source');
        }
      }),
      { seed: 7, numRuns: 2000 },
    );
  });
});

describe('the size asked for', () => {
  const sizeFor = (info) => imageAddress('', imageInfoOf(info)).split('/')[2];

  test('keeps within any limits, and never enlarges', () => {
    const side = fc.integer({ min: 500, max: 12_000 });
    fc.assert(
      fc.property(
        side,
        side,
        side,
        side,
        fc.integer({ min: 1e5, max: 1e8 }),
        (width, height, maxWidth, maxHeight, maxArea) => {
          const size = sizeFor({
            width,
            height,
            profile: ['http://iiif.io/api/image/2/level1.json', { maxWidth, maxHeight, maxArea }],
          });
          const fits = (across, down = Math.ceil((across * height) / width)) =>
            across <= Math.min(width, maxWidth) && down <= maxHeight && across * down <= maxArea;
          const asked = size === 'full' ? width : parseInt(size);
          expect([fits(asked), fits(asked + 2)]).toEqual([true, false]);
        },
      ),
      { seed: 7, numRuns: 2000 },
    );
  });

  test('is one that a server of level 0 has', () => {
    const sizes = [500, 1000, 2000].map((width) => ({ width, height: width / 2 }));
    expect(
      sizeFor({ type: 'ImageService3', profile: 'level0', width: 4000, height: 2000, maxWidth: 1500, sizes }),
    ).toBe('1000,500');
  });
});
