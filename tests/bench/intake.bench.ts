import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { READ_AT_ONCE } from '../../native-host/scans/intake/reading.ts';
import { recordImage } from '../../native-host/research/images.ts';
import { Research } from '../../native-host/research/research.ts';
import { Machine } from '../../native-host/store/machine.ts';
import { pdfOf } from '../practice/saved-files.ts';
import { scan } from '../practice/scans.ts';
import { ROOT, scratchComputer, start } from '../rig/computer.ts';
import { deskOf } from '../rig/desk.ts';
import { put } from '../rig/files.ts';
import { closePage } from '../rig/pages.ts';
import { EXTENSION_ORIGIN, startStage } from '../rig/stage.ts';
import { sleep, until } from '../rig/until.ts';
import { openWaiting } from '../rig/waiting-page.ts';
import { compare, median, report, timeOf } from './figures.ts';

const SCANS = Number(process.env.BENCH_SCANS ?? 500);

/** Reads, hashes and decodes each file to its last row, as many at once as intake does, and keeps nothing. */
const BARE = `
  const { createHash } = require('node:crypto'), fs = require('node:fs'), sharp = require('sharp');
  const [dir, width] = process.argv.slice(1);
  const queue = fs.readdirSync(dir).values();
  sharp.cache(false);
  for (let worker = 0; worker < width; worker++) (async () => {
    for (const name of queue) {
      const bytes = await fs.promises.readFile(dir + '/' + name);
      createHash('sha256').update(bytes).digest();
      await sharp(bytes, { failOn: 'error' }).resize(160).raw().toBuffer();
    }
  })();`;

function newDesk(machine, computer, name) {
  const desk = deskOf(Research.create(machine, join(computer.dir, name), name));
  onTestFinished(() => desk.research.db.close());
  return desk;
}

function newComputer() {
  const computer = scratchComputer();
  const machine = new Machine(computer.home);
  onTestFinished(() => {
    machine.db.close();
    computer.remove();
  });
  return { computer, machine };
}

/** The environment in which a command notes the most memory that it has held. */
function notingPeak(computer) {
  const peak = join(computer.dir, 'peak');
  const notePeak = put(
    join(computer.dir, 'peak.cjs'),
    `process.on('exit', () => require('fs').writeFileSync(${JSON.stringify(peak)}, String(process.resourceUsage().maxRSS)));`,
  );
  return {
    env: { NODE_OPTIONS: `--require ${notePeak}` },
    peakBytes: () => 1024 * Number(readFileSync(peak, 'utf8')),
  };
}

/** A comment after the first marker makes each file another. */
function numbered(model, number) {
  const comment = Buffer.from(`\xff\xfe\x00\x08${String(number).padStart(6)}`, 'latin1');
  return Buffer.concat([model.subarray(0, 2), comment, model.subarray(2)]);
}

/** Ten tasks to a book, each waiting for ten images, of which half are recorded. */
function fill(desk, tasks) {
  const { research } = desk;
  research.db.transaction(() => {
    for (let task = 0, book; task < tasks; task++) {
      if (task % 10 === 0)
        book = desk.book({
          title: `Book ${task / 10}`,
          url: `https://archive-${(task / 10) % 7}.example/${task}`,
        });
      const first = (task % 10) * 10 + 1;
      for (let number = first; number < first + 5; number++) {
        const image = { book, number: String(number), region: null, width: 9, height: 9, folio: null };
        recordImage(research, {
          ...image,
          path: `media/${book}/${number}.jpg`,
          sha256: `${book}-${number}`,
          source: { way: 'file', time: research.time() },
        });
      }
      desk.wait({ images: `B${book}:${first}-${first + 9}` }, { what: `Find entry ${task}` });
    }
  });
  return research.dir;
}

it('takes in 500 scans of 5 MB', async () => {
  const { computer, machine } = newComputer();
  const desk = newDesk(machine, computer, 'Family');
  const task = desk.wait({ images: `B${desk.book()}:1-${SCANS}` });
  const model = await scan(1, 4600, 3300, { grain: 22, quality: 88 }).jpeg();
  for (let number = 1; number <= SCANS; number++)
    writeFileSync(join(task.folder, `${number}.jpg`), numbered(model, number), { flush: true });
  await sleep(3100);

  const { env, peakBytes } = notingPeak(computer);
  const bare = await timeOf(async () =>
    expect(
      await start(process.execPath, ['-e', BARE, task.folder, READ_AT_ONCE], { cwd: ROOT }),
    ).toMatchObject({ code: 0, stderr: '' }),
  );
  let said;
  const intake = await timeOf(async () => {
    const options = { cwd: desk.research.dir, env };
    said = (await computer.terminal(['media', 'add', '--inbox', '--waiting'], options)).stdout;
  });
  expect([task.state(), task.left()]).toEqual(['open', []]);
  expect(said).toContain(`Checking ${SCANS / 2} of ${SCANS} files`);

  const what = `intake of ${SCANS} scans of ${(model.length / 1e6).toFixed(1)} MB`;
  const basis = `${(intake / 1000).toFixed(1)} s against ${(bare / 1000).toFixed(1)} s`;
  report({ what: `${what}, against a bare hash and decode`, value: intake / bare, atMost: 1.5, basis });
  report({
    what: `${what}, peak memory`,
    value: peakBytes() / 2 ** 20,
    atMost: 400,
    unit: 'MB',
  });
  rmSync(desk.research.path('media'), { recursive: true });
});

it('takes in a PDF of 600 MB', async () => {
  const { computer, machine } = newComputer();
  const desk = newDesk(machine, computer, 'Family');
  const model = await scan(1, 4600, 3300, { grain: 22, quality: 88 }).jpeg();
  const pages = Array.from({ length: Math.ceil((600 * 2 ** 20) / model.length) }, (_, index) => ({
    jpeg: numbered(model, index + 1),
  }));
  const task = desk.wait({ images: `B${desk.book()}:1-${pages.length}` });
  const { size } = statSync(await task.save(`1-${pages.length}.pdf`, pdfOf(pages, { size: [4600, 3300] })));
  await sleep(3100);

  const { env, peakBytes } = notingPeak(computer);
  const time = await timeOf(() =>
    computer.terminal(['media', 'add', '--inbox', '--waiting'], { cwd: desk.research.dir, env }),
  );
  expect([task.state(), task.left()]).toEqual(['open', []]);
  expect(desk.bytesOf(String(pages.length)).equals(pages.at(-1).jpeg)).toBe(true);
  const inMb = (bytes) => `${Math.round(bytes / 2 ** 20)} MB`;
  report({
    what: `intake of a PDF of ${inMb(size)}, peak memory against its size`,
    value: peakBytes() / size,
    atMost: 2,
    basis: `${inMb(peakBytes())}; ${pages.length} pages in ${Math.round(time / 1000)} s`,
  });
});

it('grows no faster than the research', async () => {
  const { computer, machine } = newComputer();
  const dirs = { empty: 0, small: 500, large: 5000 };
  for (const [name, tasks] of Object.entries(dirs))
    dirs[name] = fill(newDesk(machine, computer, name), tasks);
  for (const command of ['waiting', 'task list', 'media list', 'media add --inbox --waiting', 'export']) {
    const run = (dir) => async () =>
      expect((await computer.run([...command.split(' '), '--research', dir, '--json'])).code).toBe(0);
    const { empty, small, large } = await compare(
      { empty: run(dirs.empty), small: run(dirs.small), large: run(dirs.large) },
      5,
    );
    const basis = `${large.toFixed(0)} ms against ${small.toFixed(0)} ms, of which ${empty.toFixed(0)} ms is the start`;
    report({
      what: `${command}, with 5,000 tasks and 25,000 images against a tenth`,
      value: large / small,
      atMost: 12,
      basis,
    });
  }
});

it('opens the page with 1,000 waiting tasks', async () => {
  const stage = await startStage();
  onTestFinished(() => stage.close());
  fill(newDesk(stage.machine, stage.computer, 'Family'), 1000);
  const page = await openWaiting(stage);
  await page.shows('tasks wait for you');
  await page.send('Page.enable');
  // From the start of the navigation to the frame after the first task is in the page.
  await page.send('Page.addScriptToEvaluateOnNewDocument', {
    source: `new MutationObserver((_, observer) => {
      if (!document.querySelector('[data-task]')) return;
      observer.disconnect();
      requestAnimationFrame(() => setTimeout(() => (window.openedIn = performance.now())));
    }).observe(document, { childList: true, subtree: true });`,
  });
  const times = [];
  for (let round = 0; round < 7; round++) {
    await page.send('Page.navigate', { url: 'about:blank' });
    await sleep(500);
    await page.send('Page.navigate', { url: `${EXTENSION_ORIGIN}/extension/ui/waiting.html` });
    times.push(await until(() => page.evaluate('window.openedIn')));
  }
  await closePage(stage, page);
  report({
    what: '"What waits" opens with 1,000 waiting tasks',
    value: median(times),
    atMost: 300,
    unit: 'ms',
    basis: 'median of 7',
  });
});
