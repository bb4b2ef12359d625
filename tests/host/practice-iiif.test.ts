import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startArchive } from '../practice/archive.ts';
import { mountScanServer, scanPath } from '../practice/scan-server.ts';

let archive;
beforeAll(async () => mountScanServer((archive = await startArchive())));
afterAll(() => archive.close());

// The image of the specification's own examples is 300 by 200.
test.each([
  ['iiif', 'full/full', '300x200'],
  ['iiif3', 'full/full', 400],
  ['iiif3', 'full/max', '300x200'],
  ['iiif3', 'square/max', '200x200'],
  ['iiif3', '125,15,200,200/max', '175x185'],
  ['iiif3', 'pct:41.6,7.5,66.6,100/max', '175x185'],
  ['iiif3', '300,0,10,10/max', 400],
  ['iiif3', 'full/150,', '150x100'],
  ['iiif3', 'full/,150', '225x150'],
  ['iiif3', 'full/pct:50', '150x100'],
  ['iiif3', 'full/225,100', '225x100'],
  ['iiif3', 'full/!225,100', '150x100'],
  ['iiif3', 'full/360,', 400],
  ['iiif3', 'full/^360,', '360x240'],
  ['iiif', 'full/360,', '360x240'],
])("the practice archive's %s answers %s with %s", async (api, asked, expected) => {
  const answer = await fetch(`${archive.proxy}${scanPath(1, 300, 200)}/${api}/${asked}/0/default.jpg`);
  const size = answer.ok && (await sharp(await answer.arrayBuffer()).metadata());
  expect(size ? `${size.width}x${size.height}` : answer.status).toBe(expected);
});
