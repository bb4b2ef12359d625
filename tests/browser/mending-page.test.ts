import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { Research } from '../../native-host/research/research.ts';
import { getTask } from '../../native-host/research/tasks.ts';
import { seriousFindings } from '../rig/axe.ts';
import { deskOf } from '../rig/desk.ts';
import { expectNamesAndSidecarsAgree, page as picture, picturesIn } from '../rig/filed-research.ts';
import { closePage } from '../rig/pages.ts';
import { startStage } from '../rig/stage.ts';
import { until } from '../rig/until.ts';
import { cardOf, openWaiting } from '../rig/waiting-page.ts';

let stage, desk, page, dir;
const strom = (...words) => stage.computer.ok(...words, '--research', dir);
const inPlace = () =>
  Object.fromEntries(Object.entries(picturesIn(dir)).filter(([name]) => !name.includes('set-aside')));

async function choose(number) {
  await page.waitFor(`.put-right .image.saved[aria-label*="${number}"]`);
  await page.click(`.put-right .image.saved[aria-label*="${number}"]`);
  await page.waitFor('.mend-image .picture img');
}

async function openPart(words) {
  await page.waitFor('.put-right summary');
  if ((await page.all('.put-right[open]')).length === 0) await page.click('.put-right summary');
  await page.pushIn('.parts', words);
}

beforeAll(async () => {
  stage = await startStage();
  desk = deskOf(Research.create(stage.machine, join(stage.computer.dir, 'Family'), 'Family'));
  dir = desk.research.dir;
});
afterEach(() => closePage(stage, page));
afterAll(async () => {
  desk?.research.db.close();
  await stage?.close();
});

it('a wrong page is filed and the task returns; the human puts it right, nothing is lost, and the search is flagged', async () => {
  page = await openWaiting(stage);
  const book = desk.book({ count: 100 });
  const task = desk.wait({ images: `B${book}:40-41` }, { where: [book] });
  await page.waitFor(cardOf(task));
  await task.save('40.jpg', picture(40));
  await task.save('41.jpg', picture(14));
  await until(() => task.state() === 'open', 'the task to return');
  await strom('search', 'add', 'Marie', '--result', 'negative', '--task', 'T1', '--images', 'B1:40-41');
  await strom('task', 'done', 'T1', '--result', 'She is not in this book');
  await page.shows('Nothing waits');

  await openPart('Books and scans');
  await page.pushIn('.records', 'Scans');
  await page.shows('Searched: 40-41');
  await choose(41);
  await page.type('.mend-image input', '140');
  await page.pushIn('.mend-image', 'Move');
  await page.shows('The book has no image of that number');
  await page.type('.mend-image input', '14');
  expect(await seriousFindings(page)).toEqual([]);
  await page.pushIn('.mend-image', 'Move');
  await page.shows('Moved image 41 of B0001 to image 14 of B0001.');
  expect(picturesIn(dir)).toEqual({ 'B0001/40.jpg': 40, 'B0001/14.jpg': 14 });

  await page.shows('Needs another look');
  expect(await page.all('.flags h3')).toEqual(['Marie', 'Find Marie']);
  expect(await strom('search', 'list')).toMatchObject([{ changed: ['41'] }]);
  expect(await seriousFindings(page)).toEqual([]);
  await page.pushIn('.flags', 'Have it done again');
  await page.shows('1 of 2 images');
  await until(async () => (await page.all('.flags')).length === 0, 'the flags to go');

  await task.save('41.jpg', picture(41));
  await until(() => task.state() === 'open', 'the task to return again');
  expect(picturesIn(dir)).toEqual({ 'B0001/40.jpg': 40, 'B0001/14.jpg': 14, 'B0001/41.jpg': 41 });
  expectNamesAndSidecarsAgree(dir);
  expect(await strom('verify')).toMatchObject({ ok: true, checked: 3 });
  expect(await strom('recordset', 'coverage', 'B1')).toMatchObject({ searched: '40', savedOnly: '14, 41' });
});

it('two scans are swapped, one is set aside and brought back, and each step can be undone', async () => {
  const before = inPlace();
  page = await openWaiting(stage);
  await openPart('Books and scans');
  await page.pushIn('.records', 'Scans');
  await choose(14);
  await page.type('.mend-image input', '40');
  await page.pushIn('.mend-image', 'Move');
  await page.pushIn('.mend-image', 'Yes, swap them');
  await page.shows('Swapped');
  expect(inPlace()).toEqual({ ...before, 'B0001/14.jpg': 40, 'B0001/40.jpg': 14 });
  await page.pushIn('.dock', 'Undo');
  await page.shows('Undone');
  expect(inPlace()).toEqual(before);

  await choose(14);
  await page.pushIn('.mend-image', 'Set aside');
  await page.pushIn('[aria-label="Set aside:"]', '14');
  expect(Object.keys(inPlace())).not.toContain('B0001/14.jpg');
  await page.waitFor('.put-right .picture img');
  await page.pushIn('.put-right', 'Bring it back');
  await page.shows('Brought back');
  expect(inPlace()).toEqual(before);

  await openPart('Latest changes');
  await page.shows('Set image 14 of B0001 aside.');
  await page.pushIn('.records', 'Undo');
  await until(() => !('B0001/14.jpg' in inPlace()), 'the restoring to be undone');
  expectNamesAndSidecarsAgree(dir);
});

it('a task, a search and a book are edited and removed, and what is typed stays text', async () => {
  const typed = '<b>Marie</b> & "Jan"';
  page = await openWaiting(stage);
  for (const [part, field, noun, key] of [
    ['Tasks', 'textarea', 'task', 'what'],
    ['Searches', 'textarea', 'search', 'query'],
    ['Books and scans', 'input', 'recordset', 'title'],
  ]) {
    await openPart(part);
    await page.pushIn('.records', 'Edit');
    await page.type(`.records form ${field}`, typed);
    await page.pushIn('.records form', 'Save');
    await until(
      async () => (await page.all('.records > li > strong'))[0] === typed,
      `the new words in ${part}`,
    );
    expect(await strom(noun, 'list')).toMatchObject([{ [key]: typed }]);
    await page.pushIn('.records', 'Remove');
    if (noun === 'recordset') await page.pushIn('dialog', 'Remove');
    await page.shows('There is nothing here.');
    expect(await strom(noun, 'list')).toEqual([]);
  }
  expect(Object.values(picturesIn(dir)).sort()).toEqual([14, 40, 41]);
  await page.pushIn('.dock', 'Undo');
  await page.shows('2 scans');
  await strom('verify');
  expect(() => getTask(desk.research, 1)).toThrow('no task T0001');
});
