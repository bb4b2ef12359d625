import { expect, test } from 'vitest';
import { findCanvas, namesOf, readManifest } from '../../extension/capture/probe/manifest.ts';
import { zoomifyLevels, zoomifyTile } from '../../extension/capture/viewers/zoomify-pyramid.ts';

const SERVER = 'https://images.example/iiif';
const image = (name) => ({
  id: `${SERVER}/${name}/full/max/0/default.jpg`,
  service: [{ id: `${SERVER}/${name}` }],
});
const canvas = (...paintings) => ({ items: [{ items: paintings }] });
const plain = (name) => canvas({ body: image(name) });
const manifest = (items, id = 'book') => readManifest({ id, type: 'Manifest', items });
const tile = (name) => `${SERVER}/${name}/0,0,512,512/512,/0/default.jpg`;
const positionOf = (address, ...manifests) => findCanvas(manifests, namesOf(address, true))?.position;

test('a tile proves its canvas, and not one whose address merely begins alike', () => {
  const book = manifest(['p1', 'p10', 'p100'].map(plain));
  expect(['p1', 'p10', 'p100', 'p1000'].map((name) => positionOf(tile(name), book))).toEqual([
    1,
    2,
    3,
    undefined,
  ]);
});

test('the scheme, escapes, a closing slash and a token make no difference', () => {
  const book = manifest([plain('a'), canvas({ body: { service: { '@id': `${SERVER}/book%2Fb.jp2/` } } })]);
  expect(positionOf(`${tile('book/b.jp2').replace('https', 'http')}?token=1`, book)).toBe(2);
});

test('version 2 is read with its labels, and a canvas without an image keeps its place', () => {
  const resource = { '@id': 'https://archive.example/c.jpg' };
  const canvases = [
    { label: [{ '@language': 'cs', '@value': 'desky' }] },
    { label: '1r', images: [{ resource }] },
  ];
  const book = readManifest({ '@id': 'book', '@type': 'sc:Manifest', sequences: [{ canvases }] });
  expect(book.canvases.map(({ label }) => label)).toEqual(['desky', '1r']);
  expect(positionOf(resource['@id'], book)).toBe(2);
});

test('each image of a choice, and the source of a specific resource, is its canvas', () => {
  const choice = canvas({ body: { type: 'Choice', items: [image('day'), image('uv')] } });
  const book = manifest([choice, canvas({ body: { type: 'SpecificResource', source: image('turned') } })]);
  expect(['day', 'uv', 'turned'].map((name) => positionOf(tile(name), book))).toEqual([1, 1, 2]);
});

test('a piece of a canvas and a cut from an image have no position', () => {
  const pieces = canvas(
    { body: image('page'), target: 'c' },
    { body: image('slip'), target: 'c#xywh=0,0,9,9' },
  );
  const book = manifest([plain('a'), pieces]);
  expect(['page', 'slip'].map((name) => positionOf(tile(name), book))).toEqual([2, undefined]);
  expect(findCanvas([book], namesOf(tile('a'), false))).toBeUndefined();
  expect(findCanvas([book], namesOf(`${SERVER}/a/full/900,/0/default.jpg`, false)).position).toBe(1);
});

test("a canvas has the greatest width that it states for its image, which need not be the canvas's own", () => {
  const stated = {
    ...canvas({ body: { id: 'a.jpg', width: 900, service: { id: 'a', width: 4000 } } }),
    width: 2000,
  };
  expect(manifest([stated, plain('b')]).canvases.map(({ imageWidth }) => imageWidth)).toEqual([4000, 0]);
});

test('an image that stands at two positions has none', () => {
  expect(positionOf(tile('a'), manifest(['a', 'b', 'a', 'a'].map(plain)))).toBeUndefined();
  const [book, excerpt] = [manifest(['a', 'b', 'c'].map(plain)), manifest(['a', 'c'].map(plain), 'excerpt')];
  expect(['a', 'b', 'c'].map((name) => positionOf(tile(name), book, excerpt))).toEqual([1, 2, undefined]);
});

test.for([
  null,
  7,
  'Manifest',
  [],
  { type: 'Collection', items: [{}, {}] },
  { type: 'Manifest', items: [plain('a')] },
])('%j is no book', (json) => expect(readManifest(json)).toBeUndefined());

const properties = (width, height, tiles) =>
  `<IMAGE_PROPERTIES WIDTH="${width}" HEIGHT="${height}" NUMTILES="${tiles}" TILESIZE="256" />`;

test("Zoomify's count of tiles tells which way its levels were rounded", () => {
  const widths = (tiles) => zoomifyLevels(properties(1025, 200, tiles)).map(({ width }) => width);
  expect([widths(8), widths(11)]).toEqual([
    [256, 512, 1025],
    [129, 257, 513, 1025],
  ]);
  expect(zoomifyLevels('<html>Not found</html>')).toEqual([]);
});

test('the 257th tile of a Zoomify image opens the next folder', () => {
  // Its smaller levels have 1 + 4 + 16 + 64 tiles.
  const levels = zoomifyLevels(properties(4096, 4096, 341));
  expect([10, 11].map((column) => zoomifyTile(levels, 4, { column, row: 10 }))).toEqual([
    'TileGroup0/4-10-10',
    'TileGroup1/4-11-10',
  ]);
});
