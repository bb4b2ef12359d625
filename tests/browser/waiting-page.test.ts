import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';
import { getImage, setAside, unconfirmedImages } from '../../native-host/research/images.ts';
import { Research } from '../../native-host/research/research.ts';
import { finishTask, getTask, listTasks, notesOf } from '../../native-host/research/tasks.ts';
import { fileImage } from '../../native-host/scans/intake/filing.ts';
import { sendPage } from '../practice/archive.ts';
import { jpeg, scannedPdf } from '../practice/saved-files.ts';
import { scan } from '../practice/scans.ts';
import { seriousFindings } from '../rig/axe.ts';
import { deskOf } from '../rig/desk.ts';
import { put } from '../rig/files.ts';
import { badgeOf, closePage, overhearHost } from '../rig/pages.ts';
import { startStage } from '../rig/stage.ts';
import { until } from '../rig/until.ts';
import { cardOf, openPanel, openWaiting } from '../rig/waiting-page.ts';

const TREBON = 'https://digi.ceskearchivy.cz';

let stage, desk, page, desktop;
const onDesktop = async (name, content) => put(join(stage.computer.dir, 'desktop', name), await content);
const waitFor = (numbers, facts, more) => {
  const book = desk.book(facts);
  return { book, ...desk.wait({ images: numbers ? `B${book}:${numbers}` : `B${book}` }, more) };
};

beforeAll(async () => {
  // Stand-ins for the desktop's programs, which note how they were called.
  const bin = (desktop = mkdtempSync(join(tmpdir(), 'strom-desktop-')));
  for (const program of ['xdg-open', 'open', 'xdg-terminal-exec', 'osascript']) {
    put(join(bin, program), `#!/bin/sh\nprintf '%s\\n' "$@" >> "${bin}/called"\n`, 0o755);
  }
  stage = await startStage({ env: { PATH: `${bin}:${process.env.PATH}` } });
  desk = deskOf(Research.create(stage.machine, join(stage.computer.dir, 'Family'), 'Family'));
});

afterEach(async () => {
  await closePage(stage, page);
  for (const { id } of listTasks(desk.research)) finishTask(desk.research, id, null);
  for (const image of unconfirmedImages(desk.research)) setAside(desk.research, image);
});

afterAll(async () => {
  desk?.research.db.close();
  await stage?.close();
  rmSync(desktop, { recursive: true });
});

it('the human finds the task, opens its folder and saves the images there, and it returns by itself', async () => {
  page = await openWaiting(stage);
  await page.shows('Nothing waits');
  const task = waitFor('40-41', { url: `${TREBON}/2311`, callNumber: 'TŘ 12' });
  await page.shows('0 of 2 images');
  expect(await page.text()).toMatch(/v Třeboni[^]*2 images missing[^]*Baptisms · TŘ 12/);
  expect(await page.all('.actions > *')).toEqual([
    'Add images',
    expect.stringMatching(/^Open site/),
    'Answer',
    'Discuss with the agent',
    'Open folder',
  ]);
  expect(await page.all('a.missing', 'href')).toEqual([`${TREBON}/2311/40`, `${TREBON}/2311/41`]);
  expect(await page.text()).not.toContain('Permission');
  await until(async () => (await badgeOf(stage)).text === '1', 'the badge to count it');

  await page.push('Open folder');
  await page.shows('named by its number (40.jpg)');
  await page.push('Discuss with the agent');
  await until(() => readFileSync(join(desktop, 'called'), 'utf8').includes('--task'));
  expect(readFileSync(join(desktop, 'called'), 'utf8').split('\n')[0]).toBe(task.folder);

  await task.save('40.JPG', jpeg(1));
  await task.save('41.jpg', '<html>Log in</html>');
  await page.shows('1 of 2 images');
  await page.shows('41.jpg This is a web page');
  await until(async () => (await page.all('.saved img', 'naturalWidth'))[0] === 160, 'the thumbnail');
  await page.click('.saved');
  await page.shows(`Baptisms, TŘ 12, image 40, ${TREBON}/2311/40 (accessed`);
  await page.pushIn('.holdings', 'Copy');
  await page.shows('Copied');
  expect(await seriousFindings(page)).toEqual([]);

  await task.save('41.jpg', jpeg(2));
  await page.shows('Nothing waits');
  expect([task.state(), desk.bytesOf('41', task.book)]).toEqual(['open', await jpeg(2)]);
  await until(async () => (await badgeOf(stage)).text === '', 'the badge to clear');
  expect(stage.archive.requests('digi.ceskearchivy.cz')).toEqual([]);
});

it('picked files get numbers that can be corrected, and one that is refused stays with its cause', async () => {
  const task = waitFor('40-43');
  const large = await jpeg(12, 2400, 1800);
  expect(large.length).toBeGreaterThan(2_000_000);
  const files = await Promise.all([
    onDesktop('scan_10.jpg', large),
    onDesktop('scan_2.jpg', jpeg(11)),
    onDesktop('41.jpg', jpeg(13)),
    onDesktop('z.jpg', ''),
  ]);
  page = await openWaiting(stage);
  await page.pick(stage, task, files);
  expect(await page.all('.draft input', 'value')).toEqual(['41', '', '', '']);
  expect(await page.has('[type="submit"]:disabled')).toBe(true);

  await page.type('.draft:nth-child(2) input', '40');
  await page.type('.draft:nth-child(4) input', '43');
  await page.type('.draft:nth-child(3) input', '43');
  await page.shows('Another file has this number too.');
  expect(await page.has('[type="submit"]:disabled')).toBe(true);
  expect(await seriousFindings(page)).toEqual([]);
  await page.type('.draft:nth-child(4) input', '42');
  await page.push('File these 4');
  await page.shows('Filed: 40-41, 43.');
  await page.shows('The file is empty.');
  expect(await page.all('.draft input', 'value')).toEqual(['42']);
  expect(desk.bytesOf('43', task.book).equals(large)).toBe(true);
  expect(getImage(desk.research, task.book, '40').source).toMatchObject({ way: 'page', file: 'scan_2.jpg' });
  expect([files.filter(existsSync), readdirSync(desk.research.path('media/.incoming'))]).toEqual([files, []]);

  await page.pushIn(cardOf(task), 'Cancel');
  await page.drop(task, [await onDesktop('41 (1).jpg', jpeg(14))]);
  await page.push('File it');
  await page.shows('already has another image 41');
  await page.click('.choice input');
  await page.push('File it');
  await page.shows('Filed: 41.');
  expect(desk.bytesOf('41', task.book)).toEqual(await jpeg(14));
});

it('a dropped PDF without a number goes in page by page, once the human says that the order counts', async () => {
  const task = waitFor('7,9a');
  page = await openWaiting(stage);
  await page.drop(task, [await onDesktop('copies.pdf', scannedPdf([21, 22]))]);
  await page.push('File it');
  await page.shows('The name gives no image number');
  expect(desk.held(task.book)).toEqual([]);
  await page.push('In order: 7, 9a');
  await page.shows('has gone back to the agent');
  expect([task.state(), desk.bytesOf('9a', task.book)]).toEqual(['open', await jpeg(22)]);
});

it('an answer or Done returns a task, a page check has neither, and markup stays text', async () => {
  const markup = '<img src="https://evil.example/x"><b>bold</b>';
  const answered = waitFor('1', { title: markup, place: markup }, { what: markup });
  const numberless = waitFor('');
  const check = desk.wait({ check: `${TREBON}/1`, on: markup });
  page = await openWaiting(stage);
  await page.pushIn(cardOf(answered), 'Answer');
  await page.type('textarea', 'The book is not online.');
  expect((await page.text()).split(markup)).toHaveLength(5);
  expect([await page.has('main :is(b, img)'), stage.archive.requests('evil.example')]).toEqual([false, []]);
  expect(await page.all(`${cardOf(check)} .actions button`)).toEqual(['Discuss with the agent']);
  expect(await seriousFindings(page)).toEqual([]);

  await page.push('Send the answer');
  await until(async () => !(await page.has(cardOf(answered))));
  expect(notesOf(desk.research, answered.id)).toMatchObject([
    { origin: 'page', text: 'The human answered: The book is not online.' },
  ]);
  await page.push('Done');
  await page.shows('1 task waits');
  expect([numberless.state(), check.state()]).toEqual(['open', 'waiting']);
});

it("Permission… gives the archive's tasks back to the agent, on the advice that doctor gives", async () => {
  const task = waitFor('112', { url: 'https://www.mza.cz/actapublica/matrika/detail/1' });
  const { checks } = (await stage.computer.run(['doctor', '--json'], { cwd: desk.research.dir })).json;
  page = await openWaiting(stage);
  await page.shows(checks.find(({ name }) => name.includes('Claude in Chrome')).message);
  await page.push('Permission…');
  await page.waitFor('dialog[open]');
  expect(await page.all('[name="way"]', 'value')).toEqual(['browser', 'manual']);
  expect(await seriousFindings(page)).toEqual([]);
  await page.push('Give permission');
  await page.shows('1 task has gone back to the agent.');
  expect(task.state()).toBe('open');
});

it('a permission that a run asks for has its button, which answers the request and returns the task', async () => {
  const task = waitFor('3', { url: 'https://asked.example/book' });
  const env = { STROM_NONINTERACTIVE: '1', STROM_TASK: `T${task.id}` };
  const ask = ['allow', 'archive', 'asked.example', '--way', 'browser', '--detail', 'full'];
  expect((await stage.computer.run(ask, { cwd: desk.research.dir, env })).code).toBe(4);
  const request = listTasks(desk.research).at(-1);
  const check = desk.wait({ check: 'https://checked.example/book' });

  page = await openWaiting(stage);
  await page.shows('The agent asks for the permission “In my browser” for asked.example.');
  expect(await seriousFindings(page)).toEqual([]);
  await page.pushIn(cardOf(request), 'Permission…');
  await page.waitFor('dialog[open]');
  expect(await page.all('dialog :is(input:checked, select)', 'value')).toEqual(['browser', 'full']);
  await page.push('Give permission');
  await page.shows('1 task has gone back to the agent.');
  expect([task.state(), getTask(desk.research, request.id).state]).toEqual(['open', 'done']);

  await page.pushIn(cardOf(check), 'I have passed the check');
  await until(() => check.state() === 'open');
});

it('an unconfirmed image is shown with its picture, for the human to confirm or set aside', async () => {
  const task = waitFor('40-42', { url: `${TREBON}/4000` });
  for (const number of ['40', '41']) {
    const [bytes, source] = [
      await scan(Number(number)).jpeg(),
      { way: 'browser', time: desk.research.time() },
    ];
    await fileImage(desk.research, { book: task.book, number, numberedBy: 'claim', bytes, source }, 'refuse');
  }
  page = await openWaiting(stage);
  await page.shows('Number unconfirmed: 40-41');
  await page.waitFor('.unconfirmed .picture img');
  expect(await seriousFindings(page)).toEqual([]);
  await page.push('Yes, it is 40');
  await page.shows('Is this image 41?');
  await page.push('No, another page');
  await page.shows('1 of 3 images');
  expect(await page.text()).not.toMatch(/unconfirmed/i);
  expect(getImage(desk.research, task.book, '40').numberedBy).toBe('human');
});

it("the side panel queues the human's downloads, each with its picture and the number that it had", async () => {
  mkdirSync(join(stage.computer.env.HOME, 'Downloads'), { recursive: true });
  stage.archive.route(null, /^\/(?:5000\/\d+|book\/\d)$/, (_, response) =>
    sendPage(response, '<a href="/print" download>Download</a>'),
  );
  let answer;
  stage.archive.route(null, /^\/print$/, (_, response) => answer(response));
  const pictures = new Map();
  /** `meanwhile` is what the human does before the archive answers. */
  async function download(url, name, image, meanwhile = () => {}) {
    pictures.set(image, await scan(image).jpeg());
    const tab = await stage.humanTab(url);
    await until(() => tab.evaluate('document.links.length > 0'));
    const asked = new Promise((resolve) => (answer = resolve));
    await tab.click('a');
    const response = await asked;
    await meanwhile(tab);
    const headers = { 'content-type': 'image/jpeg', 'content-disposition': `attachment; filename="${name}"` };
    response.writeHead(200, headers).end(pictures.get(image));
    await until(() => existsSync(join(stage.computer.env.HOME, 'Downloads', name)), name);
    return tab;
  }
  const turnTo = (image) => (tab) => tab.evaluate(`history.pushState(null, '', '/5000/${image}')`);
  const addressed = waitFor('40-47', { url: `${TREBON}/5000` });
  const plain = waitFor('40-43', { url: 'https://scans.example/book/1' });
  const sentToHost = await overhearHost(stage);
  page = await openPanel(stage);
  await page.waitFor(cardOf(plain));

  await download('https://bank.example/book/1', 'statement.jpg', 1);
  await download('https://scans.example/book/2', '41.jpg', 2);
  await download(`${TREBON}/5000/46`, 'slow.jpg', 46, turnTo(47));
  await download('https://scans.example/book/1', '42.jpg', 42);
  await download(`${TREBON}/5000/44`, '45.jpg', 44);
  await turnTo(48)(await download('https://scans.example/book/1', 'print.jpg', 43));
  await page.shows('Still to come: 3');
  expect(sentToHost()).toContain('scans.example');
  expect(sentToHost()).not.toContain('bank.example');

  await closePage(stage, page);
  await stage.stopWorker();
  page = await openPanel(stage);
  await page.shows('From the address of the page.');
  await until(async () => (await page.all('.offer img', 'naturalWidth'))[0] > 1000, 'the picture');
  expect(await seriousFindings(page)).toEqual([]);
  await page.push('File as image 46');
  await page.push('File as image 42');

  await page.shows('Which number is right?');
  expect(await page.has('.offer [type="submit"]:disabled')).toBe(true);
  await page.push('The page: 44');
  await page.push('File as image 44');

  await page.shows('Type the number that the viewer showed.');
  expect(await page.all('.offer input', 'value')).toEqual(['']);
  await page.type('.offer input', '43');
  await page.push('File as image 43');
  await until(async () => !(await page.has('.offer')), 'the queue to end');

  for (const [{ book }, images] of [
    [addressed, [44, 46]],
    [plain, [42, 43]],
  ]) {
    expect(desk.held(book)).toEqual(images.map(String));
    for (const image of images)
      expect(desk.bytesOf(String(image), book).equals(pictures.get(image))).toBe(true);
  }
  expect(getImage(desk.research, addressed.book, '46')).toMatchObject({
    numberedBy: 'human',
    source: { url: `${TREBON}/5000/46`, downloadedFrom: `${TREBON}/print` },
  });
  expect(stage.archive.requests('scans.example', /^\/print/)).toHaveLength(3);
});
