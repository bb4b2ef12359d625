import { rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { getImage } from '../../native-host/research/images.ts';
import { Research } from '../../native-host/research/research.ts';
import { finishTask, listTasks } from '../../native-host/research/tasks.ts';
import { pdfWithCover } from '../practice/covered-pdf.ts';
import { jpeg, picture, scannedPdf } from '../practice/saved-files.ts';
import { scan } from '../practice/scans.ts';
import { seriousFindings } from '../rig/axe.ts';
import { deskOf } from '../rig/desk.ts';
import { put } from '../rig/files.ts';
import { closePage } from '../rig/pages.ts';
import { startStage } from '../rig/stage.ts';
import { until } from '../rig/until.ts';
import { openPanel, openWaiting } from '../rig/waiting-page.ts';

let stage, desk, page;
const onDesktop = async (name, content) => put(join(stage.computer.dir, 'desktop', name), await content);
function waitFor(numbers) {
  const book = desk.book();
  return { book, ...desk.wait({ images: `B${book}:${numbers}` }) };
}
const leaf = (image) => scan(image, 1000, 700).jpeg();
const seeds = (first, count) => Array.from({ length: count }, (_, index) => first + index);

/** Once the question has all its pictures. With `SCREENSHOTS` set to a folder, it is kept there. */
async function looksRight(name, pictures) {
  const loaded = async () => (await page.all('.leaf img, .preview img', 'naturalWidth')).filter(Boolean);
  await until(async () => (await loaded()).length === pictures, 'the pictures');
  expect(await seriousFindings(page)).toEqual([]);
  expect(await page.evaluate('document.documentElement.scrollWidth <= innerWidth')).toBe(true);
  if (!process.env.SCREENSHOTS) return;
  await page.send('Emulation.setEmulatedMedia', {
    features: [{ name: 'prefers-color-scheme', value: 'light' }],
  });
  const { data } = await page.send('Page.captureScreenshot', { captureBeyondViewport: true });
  put(join(process.env.SCREENSHOTS, `question-${name}.png`), Buffer.from(data, 'base64'));
}

beforeAll(async () => {
  stage = await startStage();
  desk = deskOf(Research.create(stage.machine, join(stage.computer.dir, 'Family'), 'Family'));
});

afterEach(async () => {
  await closePage(stage, page);
  for (const { id } of listTasks(desk.research)) finishTask(desk.research, id, null);
});

afterAll(async () => {
  desk?.research.db.close();
  await stage?.close();
});

it('files in the folder whose names and order disagree are shown, and one click files them', async () => {
  const task = waitFor('40-42');
  const leaves = await Promise.all([40, 41, 42].map(leaf));
  for (const [index, bytes] of leaves.entries())
    await task.save(`004${index + 1}_0004${index + 1}.jpg`, bytes);
  page = await openWaiting(stage);
  await page.shows('File them by their names: 41-43');
  await looksRight('order', 3);
  expect(desk.held(task.book)).toEqual([]);
  await page.click('.asked > button');
  await until(
    async () => (await page.all('.asked .picture img', 'naturalWidth'))[0] === 1000,
    'the large picture',
  );

  await page.push('File them in order: 40-42');
  await page.shows('has gone back to the agent');
  expect(
    ['40', '41', '42'].map((number, index) => desk.bytesOf(number, task.book).equals(leaves[index])),
  ).toEqual([true, true, true]);
  expect([task.left(), getImage(desk.research, task.book, '40').numberedBy]).toEqual([[], 'human']);
});

it('in the side panel a second version and a logo are left out, and a number is typed', async () => {
  const task = waitFor('50-52');
  const names = ['50.jpg', '50-edited <b>.jpg', 'logo.png', 'fol. 26.jpg'];
  const contents = await Promise.all([leaf(50), leaf(150), picture(1, 32, 32).png().toBuffer(), leaf(51)]);
  for (const [index, name] of names.entries()) await task.save(name, contents[index]);
  page = await openPanel(stage);
  await page.shows('Different files claim to be image 50');
  await looksRight('panel', 4);
  async function rowOf(name) {
    const mark = (wanted) => {
      document.querySelector('[data-row]')?.removeAttribute('data-row');
      const rows = [...document.querySelectorAll('.questions:enabled .asked')];
      return rows.find((row) => row.querySelector('code').innerText === wanted)?.toggleAttribute('data-row');
    };
    await until(() => page.evaluate(mark, name), name);
    return '[data-row]';
  }

  await page.pushIn(await rowOf('logo.png'), 'Leave it out');
  await page.shows('logo.png is left out');
  await page.pushIn(await rowOf(names[1]), 'Leave it out');
  await page.shows('Filed: 50.');
  await until(async () => (await page.all('.asked')).length === 1);
  await page.type(`${await rowOf('fol. 26.jpg')} input`, '51');
  await page.push('File as image 51');
  await page.shows('2 of 3 images');
  expect([
    desk.bytesOf('50', task.book).equals(contents[0]),
    desk.bytesOf('51', task.book).equals(contents[3]),
  ]).toEqual([true, true]);
  await until(async () => !(await page.has('.questions')), 'the questions to go');
  expect(task.left()).toEqual([names[1], 'logo.png']);
  // Else the host would still be looking at them as the stage is cleared away.
  rmSync(task.folder, { recursive: true });
});

it("a whole book's PDF in the folder shows the pages that are asked for", async () => {
  const task = waitFor('40-42');
  await task.save('Lhota N12.pdf', scannedPdf(seeds(1001, 60)));
  page = await openWaiting(stage);
  await page.shows('This may be the whole book (pages: 60)');
  await looksRight('book', 3);
  expect(await page.all('.leaf small')).toEqual(['Page 40', 'Page 41', 'Page 42']);
  await page.push('Its pages are the images: 40-42');
  await page.shows('has gone back to the agent');
  expect([desk.held(task.book), desk.bytesOf('41', task.book)]).toEqual([
    ['40', '41', '42'],
    await jpeg(1041),
  ]);
});

it('a dropped PDF goes by the range in its name and keeps its date, and a cover sheet is asked about', async () => {
  const task = waitFor('41-45');
  const path = await onDesktop('Hrabyne_43-45.pdf', scannedPdf(seeds(2043, 3)));
  utimesSync(path, 1.4e9, 1.4e9);
  page = await openWaiting(stage);
  await page.drop(task, [path, await onDesktop('41.pdf', pdfWithCover([2041, 2042]))]);
  await page.push('File these 2');
  await page.shows('Filed: 43-45.');
  expect([desk.bytesOf('43', task.book), getImage(desk.research, task.book, '43').source.saved]).toEqual([
    await jpeg(2043),
    new Date(1.4e12).toISOString(),
  ]);
  await looksRight('cover', 3);
  await page.push('Without the cover sheet: 41-42');
  await page.shows('has gone back to the agent');
  expect(desk.bytesOf('41', task.book)).toEqual(await jpeg(2041));
});

it('dropped pictures, and those in a ZIP, get no number until the human says what counts', async () => {
  const task = waitFor('60-61');
  page = await openWaiting(stage);
  await page.drop(task, [await onDesktop('N_0061.jpg', leaf(61)), await onDesktop('N_0062.jpg', leaf(62))]);
  await looksRight('drop', 2);
  expect([await page.all('.draft input', 'value'), await page.has('[type="submit"]:disabled')]).toEqual([
    ['', ''],
    true,
  ]);
  await page.push('File them by their names: 61-62');
  await page.shows('Filed: 61-62.');
  finishTask(desk.research, task.id, null);

  const other = waitFor('70-71');
  const zip = zipSync({ 'scans/IMG_2041.jpg': await jpeg(3070), 'scans/IMG_2042.jpg': await jpeg(3071) });
  await until(
    async () => (await page.all('.task')).length === 1 && (await page.text()).includes('0 of 2 images'),
  );
  await page.drop(other, [await onDesktop('photos.zip', zip)]);
  await page.push('File it');
  await looksRight('zip', 2);
  await page.push('File them in order: 70-71');
  await page.shows('Filed: 70-71.');
  expect(desk.bytesOf('71', other.book)).toEqual(await jpeg(3071));
});
