import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { sendPage } from '../practice/archive.ts';
import { darkCorners, leaf, savedCase } from '../practice/saved-files.ts';
import { allFindings } from '../rig/axe.ts';
import { scratchComputer } from '../rig/computer.ts';
import { put } from '../rig/files.ts';
import { browseTo, closePage, findPage, openPopup } from '../rig/pages.ts';
import {
  nightsWork,
  openResearch,
  registerPage,
  researching,
  resize,
  tourResearch,
} from '../rig/research-page.ts';
import { scriptedClaude } from '../rig/scripted-claude.ts';
import { startStage } from '../rig/stage.ts';
import { until } from '../rig/until.ts';

/** The host that the browser starts finds a scripted Claude Code. */
async function staged(options = {}) {
  let claude;
  const computerFor = (wishes) => {
    const computer = scratchComputer(wishes);
    claude = scriptedClaude(computer);
    return computer;
  };
  const stage = await startStage({ computerFor, ...options });
  onTestFinished(() => stage.close());
  return Object.assign(stage, { claude });
}

const statesIn = async ({ computer }) =>
  (await computer.ok('find', 'list')).map(({ confirmed, rejected }) =>
    confirmed ? 'confirmed' : rejected ? 'rejected' : 'open',
  );

test("a morning's review by keyboard: confirm, undo, correct and reject, and all is there after a restart", async () => {
  const stage = await staged();
  const { computer } = stage;
  await nightsWork(stage);
  let page = await openResearch(stage);
  const reaches = (id) => page.waitFor(`[data-find="${id}"] [aria-keyshortcuts="C"]:enabled`);
  await reaches('F0001');
  for (const words of [
    'Josephus Horak, sartor',
    'The house may be 17.',
    'N 12, 1784–1812, image 60, region',
    'Lhota, baptisms: 58-62',
    'Does not count for: 70',
    'Find the burial of his father',
  ])
    await page.shows(words);

  await page.key('c');
  await reaches('F0002');
  expect(await statesIn(stage)).toEqual(['confirmed', 'open', 'open']);
  await page.key('u');
  await reaches('F0001');
  expect(await statesIn(stage)).toEqual(['open', 'open', 'open']);

  await page.key('e');
  await page.type('[name="house"]', '17');
  await page.type('[name="date"]', '02/03/1801');
  await page.press('Enter', 13, '\r');
  await page.shows('That may be two days');
  await page.type('[name="date"]', '3. 3. 1801');
  await page.press('Enter', 13, '\r');
  await page.shows('1801-03-03');
  await reaches('F0001');
  await page.key('c');
  await reaches('F0002');

  await page.key('j');
  await reaches('F0003');
  await page.key('r');
  await page.type('[name="remark"]', 'Král is another family');
  await page.press('Enter', 13, '\r');
  await page.shows('Its task will be done again');
  await reaches('F0002');
  expect(await computer.ok('task', 'show', 'T1')).toMatchObject({
    state: 'open',
    notes: expect.arrayContaining([
      expect.objectContaining({ text: expect.stringContaining('Král is another family') }),
    ]),
  });

  await stage.restart();
  await stage.connected();
  page = await openResearch(stage);
  await reaches('F0002');
  await page.shows('1 of 1');
  await page.go('search/HORAK sartor');
  await page.waitFor('[data-find-state="confirmed"]');
  expect(await computer.ok('find', 'show', 'F1')).toMatchObject({
    house: '17',
    date: '1801-03-03',
    confirmed: true,
    people: [{ role: 'son' }, { role: 'father' }, { role: 'mother' }],
  });
  await page.go('search/zdar');
  await page.shows('may have moved to Žďár');
  expect(stage.archive.requests('archive.example')).toEqual([]);
});

test('typing outlasts Back and a reload, a correction keeps what the agent has changed, and a changed file is not shown', async () => {
  const stage = await staged();
  const dir = await nightsWork(stage);
  const page = await openResearch(stage);
  await page.scanShown();
  await page.key('e');
  await page.type('[name="house"]', '17');
  await stage.computer.ok('find', 'set', 'F1', '--place', 'Žďár');
  await page.go('books');
  await page.shows('Saved images');
  await page.evaluate('history.back()');
  await page.waitFor('.find-form');
  await page.evaluate('document.body.className = "left"; location.reload()');
  await page.waitFor('body.research .find-form');
  await page.push('Save');
  await page.shows('Corrected');
  expect(await stage.computer.ok('find', 'show', 'F1')).toMatchObject({ house: '17', place: 'Žďár' });

  await stage.computer.ok('find', 'add', 'B1:58', '--event', 'other', '--person', 'Eva');
  const click = async (clickCount) => {
    await page.waitFor('[aria-keyshortcuts="C"]:enabled');
    const { x, y } = await page.evaluate(() =>
      document.querySelector('[aria-keyshortcuts="C"]').getBoundingClientRect().toJSON(),
    );
    for (const type of ['mousePressed', 'mouseReleased'])
      await page.send('Input.dispatchMouseEvent', { type, x: x + 9, y: y + 9, button: 'left', clickCount });
  };
  await click(1);
  await page.waitFor('[data-find="F0002"]');
  await click(2);
  await page.key('j');
  await page.waitFor('[data-find="F0003"]');
  await click(1);
  await page.shows('Confirmed: Baptism: Josef Král');
  expect(await statesIn(stage)).toEqual(['confirmed', 'open', 'confirmed', 'open']);
  await page.key('u');
  await page.shows('The step before: Confirmed: Baptism: Jan Horák');
  await page.key('u');
  await page.shows('The step before: Corrected');
  expect(await statesIn(stage)).toEqual(['open', 'open', 'open', 'open']);

  await page.go('edit/B0001');
  await page.type('[name="count"]', '130');
  await page.push('Save');
  await page.waitFor('[data-number="130"]');

  writeFileSync(join(dir, 'media/B0001/61.jpg'), await registerPage(7));
  await page.go('books/B0001/61');
  await page.shows('The file of this scan is gone or has been changed');
  expect(await page.has('.viewer[data-state="shown"]')).toBe(false);
});

test('a first research needs no terminal, from the open book to the export, and outlasts a restart', async () => {
  const stage = await staged();
  const { archive, claude, computer } = stage;
  let page = await openResearch(stage);
  await page.waitFor('.start');
  await closePage(stage, page);

  // This archive is closed to programs, so the facts can only come from the human's own tab.
  const BOOK = 'https://digi.ceskearchivy.cz/4215';
  archive.route(null, /^\/4215/, (_, response) =>
    sendPage(response, '<dl><dt>Název<dd>Lhota, narození<dt>Signatura<dd>TŘ 12<dt>Datace<dd>1784-1812</dl>'),
  );
  const popup = await openPopup(stage, await browseTo(stage, `${BOOK}/7`));
  const asked = archive.requests('digi.ceskearchivy.cz').length;
  await popup.waitFor('.add-book');
  await popup.click('.add-book');
  page = researching(await findPage(stage, 'research'));
  await resize(page, 1360, 860);
  await page.type('[name="name"]', 'Horákovi');
  await page.push('Start a research');
  await page.waitFor('.add-book');
  expect(await page.all('.add-book input', 'value')).toEqual([
    'Lhota, narození',
    BOOK,
    'TŘ 12',
    '',
    '1784-1812',
    '',
    '',
  ]);
  await page.push('Add a book');
  await page.shows('No image of this book is saved');
  const dir = join(computer.env.HOME, 'Horákovi');

  await page.pushIn('main', 'A new task');
  await page.type('[name="what"]', 'The baptism of Jan');
  await page.push('Add the task');
  await page.waitFor('[data-task="T0001"]');
  claude.follow({ T0001: [{ strom: ['task', 'wait', 'T1', '--images', 'B1:40'] }] });
  await page.push('Start a run');
  await page.shows('T0001 is waiting.');
  await page.shows('No task was left to work on');

  await page.click('.run [role="switch"]');
  await until(
    () => readdirSync(computer.home).some((name) => name.endsWith('.again')),
    'the choice to be stored',
  );
  const found = [
    'find',
    'add',
    'B1:40',
    '--event',
    'baptism',
    '--person',
    'Jan Horák',
    '--region',
    'pct:3,27,94,15',
  ];
  claude.follow({ T0001: [{ strom: found }, { strom: ['task', 'done', 'T1'] }] });
  put(join(dir, 'inbox', readdirSync(join(dir, 'inbox'))[0], '40.jpg'), await registerPage(40));
  await page.shows('T0001 is done.');
  await page.waitFor('[data-running="false"]');
  const reports = () =>
    readdirSync(join(dir, 'runs')).map((name) => readFileSync(join(dir, 'runs', name), 'utf8'));
  await until(() => reports().join().includes('F0001 baptism Jan Horák, B0001:40'), 'the report');

  await page.type('[name="what"]', 'His marriage');
  await page.push('Add the task');
  claude.follow({ T0002: [{ hang: true }] });
  await page.push('Start a run');
  await page.shows('T0002 His marriage');
  await until(() => claude.sessions().length === 3, 'the third session');
  await page.push('End the run');
  await page.shows('It was ended early');
  expect(() => process.kill(claude.sessions()[2].pid, 0)).toThrow(/ESRCH/);

  for (const number of [1, 2])
    put(join(computer.env.HOME, 'Staré', 'Oddaní', `${number}.jpg`), await registerPage(number));
  await page.go('import');
  await page.push('Choose…');
  await page.push('Staré');
  await page.waitFor('dialog li:nth-child(2)');
  await page.push('Use this folder');
  await page.push('Show the plan');
  await page.push('Import 2 files');
  await page.shows('Images filed: 2');

  await stage.restart();
  await stage.connected();
  page = await openResearch(stage);
  await page.push('Confirm\nC');
  await page.shows('No find is left to check');
  await page.go('books');
  await page.shows('Oddaní');
  await page.go('export');
  await page.push('Export');
  await page.shows('Finds: 1, of which unconfirmed: 0');
  expect(readFileSync(join(dir, 'export/finds.ged'), 'utf8')).toMatch(/NAME Jan \/Horák\/[^]*CALN TŘ 12/);
  expect([claude.sessions().length, archive.requests('digi.ceskearchivy.cz').length]).toEqual([3, asked]);
});

test('in a book the human leafs, turns, draws a find and puts numbers right', async () => {
  const stage = await staged();
  const { computer } = stage;
  const dir = await nightsWork(stage);
  const add = (name, bytes) =>
    computer.ok('media', 'add', put(join(computer.dir, name), bytes), '--recordset', 'B1');
  await add('1.jpg', await (await leaf(600, 600, 'northwest')).jpeg().toBuffer());
  await add('2.jp2', savedCase('scan.jp2'));
  const page = await openResearch(stage, '#books/B0001');
  await page.scanShown();
  const states = await page.all(
    ['3', '20', '58', '64'].map((number) => `[data-number="${number}"]`).join(),
    'title',
  );
  expect(states).toEqual([
    '3, Unseen',
    '20, Saved, not searched, 1789',
    '58, Searched',
    '64, Number unconfirmed',
  ]);

  // The picture is square and stands in the middle. Turned, its dark corner is at the top right.
  await page.click('[aria-label="Turn"]');
  const square = async () => {
    const shot = sharp(await page.pixelsOf('.stage'));
    const { width, height } = await shot.metadata();
    return {
      side: height / width,
      bytes: await shot.extract({ left: (width - height) >> 1, top: 0, width: height, height }).toBuffer(),
    };
  };
  const turned = await darkCorners(await (await leaf(600, 600, 'northeast')).jpeg().toBuffer());
  await until(
    async () => String(await darkCorners((await square()).bytes)) === String(turned),
    'the picture to turn',
  );
  const { side } = await square();
  await page.key('d');
  await page.waitFor('.drawing');
  await page.drag([0.5, 0.01], [0.5 + side / 2 + 0.02, 0.25]);
  await page.type('[name="name"]', 'Anna Nová');
  await page.click('[data-number="20"]');
  await page.waitFor('[data-image="20"].slim');
  await page.click('[data-number="1"]');
  await page.waitFor('[data-image="1"]:not(.stale) .find-form');
  await page.push('Record the find');
  await page.shows('Recorded: Baptism: Anna Nová');
  const { region, ...drawn } = await computer.ok('find', 'show', 'F4');
  expect(drawn).toMatchObject({ image: '1', confirmed: true, author: 'human' });
  region
    .split(',')
    .forEach((value, at) => expect(Math.abs(value - [6, 0, 144, 300][at]), region).toBeLessThan(6));

  await page.key('j');
  await page.waitFor('[data-image="2"]:not(.stale) .viewer[data-state="shown"]');

  await page.click('[data-number="64"]');
  await page.pushIn('.mend-image', 'It is image');
  await page.waitFor('[data-number="64"].is-savedOnly');
  await page.click('[data-number="60"]');
  await page.waitFor('[data-image="60"]:not(.stale) summary');
  await page.click('.put-right summary');
  await page.type('.mend-image input', '66');
  await page.pushIn('.mend-image', 'Move');
  await page.waitFor('[data-number="66"].has-finds');
  await page.waitFor('[data-image="66"]:not(.stale) summary');
  if (!(await page.has('.put-right[open]'))) await page.click('.put-right summary');
  await page.pushIn('.mend-image', 'Set');
  await page.waitFor('[data-number="66"].is-unseen');
  expect(existsSync(join(dir, 'media/B0001/66.jpg'))).toBe(false);
  await page.go('review');
  await page.shows('has since been replaced, set aside or lost');
  await page.key('u');
  await page.waitFor('[aria-keyshortcuts="C"]:enabled');
});

test('no screen has an axe-core finding, runs markup or outgrows its window', async () => {
  const MARKUP = '<blink>smuggled';
  // German has the longest words.
  const stage = await staged({ flags: ['--accept-lang=de'] });
  const [faults, showing] = [[], []];
  const isTooWide = () =>
    [document.documentElement, document.querySelector('.above-dock')].some(
      (each) => each.scrollWidth > each.clientWidth,
    );
  await tourResearch(
    stage,
    async (name, page) => {
      faults.push(...(await allFindings(page)).map((each) => `${name}, ${each}`));
      if (await page.evaluate(isTooWide)) faults.push(`${name} is too wide`);
      if (await page.has('blink')) faults.push(`${name} runs markup`);
      if ((await page.text()).includes(MARKUP)) showing.push(name);
    },
    (text) => `${text} ${MARKUP} ${'W'.repeat(60)}`,
  );
  expect(faults).toEqual([]);
  expect(showing).toEqual(
    expect.arrayContaining(['review', 'books', 'book', 'tasks', 'search'].map((name) => `research-${name}`)),
  );
}, 240_000);
