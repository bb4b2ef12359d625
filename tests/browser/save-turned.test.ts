import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { mountViewer, wholeScan } from '../practice/viewers.ts';
import { expectRefused, expectWhole, startSaving } from '../rig/saving.ts';
import { sleep } from '../rig/until.ts';

const CANVAS = '<canvas id="viewer" width="600" height="420"></canvas>';
const DRAW = `const draw = (image) => Object.assign(new Image(), { src: folder + image + '.jpg',
  onload() { requestAnimationFrame(() => viewer.getContext('2d').drawImage(this, 0, 0, 600, 420)) } });`;
const IMAGE = '<img id="scan" width="600" height="420">';
const SHOW = `const show = () => (scan.src = folder + shown + '.jpg');`;

/** Viewers that a hidden page keeps from drawing. Their button turns to the next image. */
const VIEWERS = {
  listed: [
    `${CANVAS}<p>Image <span id="at"></span> of 300</p>`,
    `${DRAW} const show = () => (draw(shown), (at.textContent = shown)); show()`,
  ],
  pushing: [CANVAS, `${DRAW} const show = () => (draw(shown), history.pushState(0, '', shown)); draw(shown)`],
  'deaf-to-fragments': [CANVAS, `${DRAW} draw(location.hash.slice(1))`],
  labelled: [
    `${IMAGE}<p>Page <input aria-label="Page" value="1396:4" onclick="select()"> of 1398:2</p>`,
    `${SHOW} show()`,
  ],
  // As in BookReader 3, the present image is the first of which any part is in view.
  column: [
    '<div id="column" style="height: 450px; overflow: auto"></div><p>Image <span id="at"></span> of 300</p>',
    `const first = shown, show = () => (at.textContent = first + Math.floor(column.scrollTop / 430));
     column.innerHTML = [0, 1, 2, 3, 4].map((n) => '<img style="display: block; margin-bottom: 10px" width="600" height="420" src="' + folder + (first + n) + '.jpg">').join('');
     column.onscroll = show; show()`,
  ],
  miscounted: [`${IMAGE}<p>Page 5 of 25</p>`, `${SHOW} show()`],
  intersecting: [
    IMAGE,
    `const show = () => new IntersectionObserver(() => (scan.src = folder + shown + '.jpg')).observe(scan); show()`,
  ],
  resizing: [IMAGE, `${SHOW} new ResizeObserver(show).observe(scan)`],
  'far-below': [`<div style="height: 5000px"></div>${IMAGE}`, `${SHOW} scan.loading = 'lazy'; show()`],
};

let stage;
beforeAll(async () => {
  stage = await startSaving();
  for (const [name, [html, script]] of Object.entries(VIEWERS)) {
    const page = ({ folder, image }) => `<button onclick="shown++, show()">Next</button>${html}
      <script>const folder = '${folder}'; let shown = ${image}; ${script}</script>`;
    mountViewer(stage.archive, name, wholeScan, page);
  }
});
afterEach(() => stage.closeTabs());
afterAll(() => stage?.close());

/** The agent opens the viewer in its hidden tab, takes its time, and clicks. */
async function turned(name, { afterMs = 500, selector = 'button', nextFails = false } = {}) {
  const book = await stage.newBook();
  if (nextFails)
    stage.archive.route(book.host, new RegExp(`/${book.image + 1}\\.jpg`), (_, response) =>
      response.writeHead(500).end(),
    );
  const tab = await stage.agent.open(book.viewer(name));
  await sleep(afterMs);
  await stage.agent.click(tab, selector);
  await sleep(300);
  return { book, at: book.viewer(name), next: book.image + 1 };
}

describe('a viewer that the agent turned in a tab that was never in front', () => {
  test.for([500, 4500])('gives the next image under its number, turned after %i ms', async (afterMs) => {
    const { book, next } = await turned('pushing', { afterMs });
    await expectWhole(await book.saveImage(next, `${book.origin}/viewer/pushing/${next}`), wholeScan(next));
    expect(book.asked(/^\/viewer/)).toHaveLength(1);
  });

  test('gives its own image after a click that turns nothing', async () => {
    const { book, at } = await turned('animated', { selector: 'header' });
    await expectWhole(await book.save(at), wholeScan(book.image));
    expect(book.asked(/^\/viewer/)).toHaveLength(1);
  });

  test.for(['animated', 'intersecting', 'resizing'])(
    'does not give the next image for the first: %s',
    async (name) => {
      const { book, at } = await turned(name);
      expectRefused(await book.save(at), book, 'paged-on');
    },
  );

  test('does not give the first image for a next one that failed', async () => {
    const { book, at, next } = await turned('listed', { nextFails: true });
    expectRefused(await book.saveImage(next, at), book, 'paged-on');
  });

  test('does not open the address anew where its counter has not moved with the picture', async () => {
    const { book, at } = await turned('miscounted');
    for (let tries = 0; tries < 2; tries++) expectRefused(await book.saveImage(5, at), book, 'paged-on');
    expect(book.asked(/^\/viewer/)).toHaveLength(1);
  });

  test('does not give the first image for a fragment that it ignores', async () => {
    const book = await stage.newBook();
    const at = (image) => book.viewer('deaf-to-fragments', `#${image}`);
    const tab = await stage.agent.open(at(book.image));
    await sleep(2500);
    await stage.agent.navigate(tab, at(book.image + 1));
    expectRefused(await book.saveImage(book.image + 1, at(book.image + 1)), book, 'not-turned');
  });
});

test('a number that was typed and never entered is not filed, also after the advice', async () => {
  const book = await stage.newBook();
  const at = book.viewer('labelled');
  const tab = await stage.agent.open(at);
  await sleep(2500);
  await stage.agent.click(tab, 'input');
  await stage.agent.press(tab, '9');
  expectRefused(await book.saveImage(9, at), book, 'not-turned', /has not turned/);
  const again = await book.saveImage(9, at);
  expectRefused(again, book, 'not-turned', /still the picture/);
  expect(again.json.next.map(({ operation }) => operation)).toEqual(['task.wait']);
  await expectWhole(await book.save(at), wholeScan(book.image));
});

test('a column that is scrolled to between two images files neither, and the advice works', async () => {
  const book = await stage.newBook();
  const at = book.viewer('column');
  const tab = await stage.agent.open(at);
  await sleep(2500);
  await stage.agent.click(tab, 'header');
  const scrollTo = (top) => stage.agent.evaluate(tab, `column.scrollTop = ${top}`).then(() => sleep(1000));
  await scrollTo(215);
  expectRefused(await book.saveImage(book.image + 1, at), book, 'two-scans', /equally likely/);
  await scrollTo(430);
  await expectWhole(await book.saveImage(book.image + 1, at), wholeScan(book.image + 1));
  await scrollTo(2 * 430 + 380);
  expect(await stage.agent.text(tab)).toContain(`Image ${book.image + 2} of`);
  const between = await book.saveImage(book.image + 2, at);
  expect([between.json.code, between.json.message]).toEqual([
    'paged-on',
    expect.stringMatching(/between two/),
  ]);
});

test('a lazy image far down its page is scrolled to and saved', async () => {
  const book = await stage.newBook();
  await expectWhole(await book.save(book.viewer('far-below')), wholeScan(book.image));
});
