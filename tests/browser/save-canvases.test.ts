import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { scanPath, send } from '../practice/scan-server.ts';
import { scan } from '../practice/scans.ts';
import { manifestOf } from '../practice/viewer-manifest.ts';
import { commandFor } from '../rig/command-words.ts';
import { expectRefused, expectStitched, savedBy, startSaving } from '../rig/saving.ts';
import { until } from '../rig/until.ts';

let stage;
beforeAll(async () => void (stage = await startSaving()));
afterEach(() => stage.closeTabs());
afterAll(() => stage?.close());

let books = 0;

/** A book of six in a IIIF viewer that is open at canvas 4, which `change` has rewritten in the manifest. */
async function openAtOddCanvas(viewer, presentation, change) {
  const [width, height] = [1001 + books++, 703];
  const path = `/viewer/${viewer}/4?count=6&size=${width}x${height}&presentation=${presentation}`;
  const book = await stage.newBook({ path, count: 6 });
  const manifest = manifestOf(book.origin, { width, height, count: 6, version: presentation });
  change((manifest.items ?? manifest.sequences[0].canvases)[3], (image) => scanPath(image, width, height));
  stage.archive.route(book.host, /^\/manifests\//, (request, response) =>
    send(response, 'application/json', JSON.stringify(manifest)),
  );
  const at = book.origin + path;
  return { book, at, tab: await stage.agent.open(at), scanOf: (image) => scan(image, width, height) };
}

test('a page of which Diva shows only a corner is refused, and one that fills its canvas is saved', async () => {
  const cut = await openAtOddCanvas('diva', 2, (canvas) =>
    Object.assign(canvas, { width: canvas.width - 120, height: canvas.height - 84 }),
  );
  expectRefused(await cut.book.saveImage(4, cut.at), cut.book, 'unknown-viewer');
  const whole = await openAtOddCanvas('diva', 2, () => {});
  await expectStitched(await whole.book.saveImage(4, whole.at), whole.scanOf(4));
});

function addUltraviolet(canvas, pathOf) {
  const [painting] = canvas.items[0].items;
  const ultraviolet = JSON.parse(JSON.stringify(painting.body).replaceAll(pathOf(4), pathOf(504)));
  painting.body = { type: 'Choice', items: [painting.body, ultraviolet] };
}

test('Mirador 3 shows all images of a choice, and is saved once the advice has hidden all but one', async () => {
  const { book, at, tab, scanOf } = await openAtOddCanvas('mirador-3', 3, addUltraviolet);
  const refused = await book.saveImage(4, at);
  expectRefused(refused, book, 'two-scans', /over each other/);
  expect(refused.json.hint).toMatch(/sidebar, then Layers/);

  for (const button of [
    '[aria-label*="sidebar" i]',
    '[aria-label="Layers"]',
    'li + li [aria-label="Hide layer"]',
  ]) {
    await until(
      () => stage.agent.evaluate(tab, (selector) => document.querySelector(selector) !== null, button),
      button,
    );
    await stage.agent.evaluate(tab, (selector) => document.querySelector(selector).click(), button);
  }
  expect(await expectStitched(await book.saveImage(4, at), scanOf(4))).toMatchObject({ confirmed: true });
});

test('Mirador 4 shows the first image of a choice, and that is saved', async () => {
  const { book, at, scanOf } = await openAtOddCanvas('mirador-4', 3, addUltraviolet);
  await expectStitched(await book.saveImage(4, at), scanOf(4));
});

test.for(['mirador-3', 'mirador-4'])(
  '%s: a canvas with no image is named, and the book goes on',
  async (viewer) => {
    const { book, at, scanOf } = await openAtOddCanvas(viewer, 3, (canvas) => (canvas.items = []));
    const refused = await book.saveImage(4, at);
    expectRefused(refused, book, 'no-such-image', /position 4, but the archive has no image/);
    expect(refused.json.next).toMatchObject([{ operation: 'task.note' }]);

    const slip = await book.saveImage(5, at);
    expectRefused(slip, book, 'wrong-position', /position 4/);
    const { saved } = savedBy(await stage.computer.agent(...(await commandFor(slip.json.next[0]))));
    await expectStitched({ code: 0, json: saved[0] }, scanOf(5));
    expect((await book.saveImage(4)).json.code).toBe('no-such-image');
    expect(book.filed()).toHaveLength(1);
  },
);

test('a viewer that stays empty at such a canvas is left to the human', async () => {
  const { book, at } = await openAtOddCanvas('uv-4', 3, (canvas) => (canvas.items = []));
  const refused = await book.saveImage(4, at);
  expectRefused(refused, book, 'no-scan');
  expect(refused.json.next).toMatchObject([{ operation: 'task.wait' }]);
});
