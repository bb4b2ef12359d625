import { linkSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { storeBook, UNDESCRIBED } from '../../native-host/research/books.ts';
import { storeFind } from '../../native-host/research/finds.ts';
import { insertImage } from '../../native-host/research/images.ts';
import { Research } from '../../native-host/research/research.ts';
import { storeSearch } from '../../native-host/research/searches.ts';
import { addTask } from '../../native-host/research/tasks.ts';
import { scan } from '../practice/scans.ts';
import { hashOf } from '../rig/filed-research.ts';
import { put } from '../rig/files.ts';
import { closePage } from '../rig/pages.ts';
import { openResearch, registerPage, resize } from '../rig/research-page.ts';
import { EXTENSION_ORIGIN, startStage } from '../rig/stage.ts';
import { until } from '../rig/until.ts';
import { median, report } from './figures.ts';

const ROUNDS = 11;

let stage;
beforeAll(async () => (stage = await startStage()));
afterAll(() => stage?.close());

/** Each book has 150 images, 10 finds, of which 5 await review, 3 tasks and 5 searches. */
async function researchOf(books) {
  const research = Research.create(
    stage.machine,
    join(stage.computer.dir, `Books ${books}`),
    `Books ${books}`,
  );
  const bytes = await registerPage(1);
  const source = { way: 'file', time: research.time() };
  const picture = {
    numberedBy: 'name',
    region: null,
    sha256: hashOf(bytes),
    width: 1800,
    height: 1200,
    source,
    folio: null,
    superseded: null,
  };
  const entry = {
    event: 'baptism',
    date: '1801',
    secondDate: null,
    place: 'Lhota',
    house: null,
    doubt: null,
    transcript: 'Joannes filius Josephi. '.repeat(10),
  };
  research.db.transaction(() => {
    for (let made = 0; made < books; made++) {
      const { id: book } = storeBook(research, { ...UNDESCRIBED, title: `Baptisms ${made}`, count: 300 });
      const folder = `media/B${String(book).padStart(4, '0')}`;
      const file = put(join(stage.computer.dir, `${books}-${book}.jpg`), bytes);
      mkdirSync(research.path(folder));
      const [{ id: task }] = [1, 2, 3].map(() => addTask(research, 'Find Jan Horák', 'search', [book]));
      for (let number = 1; number <= 150; number++) {
        const path = `${folder}/${number}.jpg`;
        linkSync(file, research.path(path));
        const { id: image } = insertImage(research, { ...picture, book, number: String(number), path });
        const people = [{ key: 1, name: `Jan Horák ${book}`, role: null, written: null }];
        const verdict = {
          author: 'agent',
          confirmed: number % 2 ? null : research.time(),
          rejected: null,
          remark: null,
        };
        if (number <= 10)
          storeFind(research, {
            ...entry,
            ...verdict,
            image,
            task,
            people,
            lines: { x: 54, y: 324, width: 1692, height: 180, of: null },
          });
        if (number % 30 === 0)
          storeSearch(research, {
            query: 'Anna',
            result: 'negative',
            task,
            book,
            numbers: [String(number)],
            note: null,
            readByHuman: false,
            author: 'agent',
          });
      }
    }
  });
  research.db.close();
  return research.dir;
}

/** Runs in a page. It resolves two frames after the selector first matches, when that is on the screen. */
async function shownAt(selector) {
  while (!document.querySelector(selector)) await new Promise((resolve) => setTimeout(resolve, 2));
  for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
  return performance.now();
}
const SHOWN = '.viewer[data-state="shown"]';

async function choose(dir) {
  const page = await openResearch(stage, '#export');
  await page.waitFor('main');
  await page.evaluate((chosen) => localStorage.setItem('research', chosen), dir);
  await closePage(stage, page);
}

/** From the start of the navigation, in a tab that is open already. */
async function timeToShow(url, code, ...args) {
  const page = await stage.humanTab('about:blank');
  await resize(page, 1360, 860);
  await page.send('Page.enable');
  const source = `(${code})(...${JSON.stringify(args)}).then((ms) => (globalThis.shownMs = ms))`;
  await page.send('Page.addScriptToEvaluateOnNewDocument', { source });
  await page.send('Page.navigate', { url });
  const ms = await until(() => page.evaluate('globalThis.shownMs'));
  await closePage(stage, page);
  return ms;
}
const pageAt = (hash) => `${EXTENSION_ORIGIN}/extension/ui/research.html#${hash}`;

test('the Research page opens as fast with ten times as much', async () => {
  const dirs = [await researchOf(20), await researchOf(200)];
  for (const [screen, ready] of [
    ['review', SHOWN],
    ['books', '.listing'],
    ['books/B0007/5', SHOWN],
    ['search', '.listing'],
  ]) {
    const times = [[], []];
    for (let round = 0; round < ROUNDS; round++)
      for (const [at, dir] of dirs.entries()) {
        await choose(dir);
        times[at].push(await timeToShow(pageAt(screen), shownAt, ready));
      }
    const [tenth, full] = times.map(median);
    expect(tenth).toBeGreaterThan(0);
    report({
      what: `the Research page at #${screen}, against a tenth`,
      value: full / tenth,
      atMost: 1.5,
      basis: `${Math.round(full)} and ${Math.round(tenth)} ms`,
    });
  }
});

test('a 24 MP scan shows nearly as fast as Chrome opens its file', async () => {
  const { computer } = stage;
  const dir = await computer.startResearch('Large');
  const bytes = await scan(2, 6000, 4000, { grain: 20 }).jpeg();
  await computer.ok('recordset', 'add', 'Large');
  const files = [
    put(join(computer.dir, '1.jpg'), await registerPage(1)),
    put(join(computer.dir, '2.jpg'), bytes),
  ];
  const { taken } = await computer.ok('media', 'add', ...files, '--recordset', 'B1');
  await choose(dir);
  /** Runs in a page. Chrome's own word of when the large picture was decoded and on the screen. */
  function paintedAt() {
    new MutationObserver(() => {
      for (const image of document.images) image.setAttribute('elementtiming', 'scan');
    }).observe(document, { childList: true, subtree: true });
    return new Promise((resolve) =>
      new PerformanceObserver((list) => {
        for (const { naturalWidth, renderTime } of list.getEntries())
          if (naturalWidth === 6000) resolve(renderTime);
      }).observe({ type: 'element' }),
    );
  }
  const times = { file: [], leafed: [], opened: [] };
  for (let round = 0; round < ROUNDS; round++) {
    times.file.push(await timeToShow(pathToFileURL(taken[1].path).href, paintedAt));
    times.opened.push(await timeToShow(pageAt('books/B0001/2'), paintedAt));
    const page = await openResearch(stage, '#books/B0001/1');
    await page.scanShown();
    const leaf = `(async () => { const painted = (${paintedAt})(), start = performance.now();
      document.querySelector('[data-number="2"]').click(); return (await painted) - start; })()`;
    times.leafed.push(await page.evaluate(leaf));
    await closePage(stage, page);
  }
  const file = median(times.file);
  expect(file).toBeGreaterThan(0);
  for (const [how, what] of [
    ['leafed', 'from a click on it'],
    ['opened', 'with the start of the page'],
  ]) {
    const ms = median(times[how]);
    report({
      what: `a 24 MP scan of ${(bytes.length / 1e6).toFixed(1)} MB shows, ${what}`,
      value: ms / file,
      atMost: 2,
      basis: `${Math.round(ms)} and ${Math.round(file)} ms`,
    });
  }
});
