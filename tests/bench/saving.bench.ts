import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { sendPage } from '../practice/archive.ts';
import { sendJpeg } from '../practice/scan-server.ts';
import { checkMarks, scan } from '../practice/scans.ts';
import { archivePage } from '../practice/viewers.ts';
import { savedBy, sha256, startSaving } from '../rig/saving.ts';
import { until } from '../rig/until.ts';
import { compare, median, report, timeOf } from './figures.ts';

const MB = 2 ** 20;
const SAY_PEAK = `--import=data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))`;

let stage;
beforeAll(async () => void (stage = await startSaving()));
afterAll(() => stage?.close());

function servePage(book, sendImage) {
  const page = archivePage(
    '<img src="/scan.jpg" width="600" height="400"><a href="/scan.jpg" download="scan.jpg"></a>',
  );
  stage.archive.route(book.host, /^\/book$/, (request, response) => sendPage(response, page));
  stage.archive.route(book.host, /^\/scan\.jpg$/, (request, response) => sendImage(response));
  return `${book.origin}/book`;
}

test('a shown 7 MB JPEG', async () => {
  const jpeg = await scan(1, 5000, 3500, { grain: 27, quality: 90 }).jpeg();
  const [chrome, ours] = [[], []];
  for (let round = 0; round < 5; round++) {
    const book = await stage.newBook();
    // A byte after the picture's end makes each round's file another one.
    const bytes = Buffer.concat([jpeg, Buffer.from([round])]);
    const at = servePage(book, (response) => sendJpeg(response, bytes));
    const downloadPath = join(stage.computer.dir, `downloads-${round}`);
    await stage.browser.send('Browser.setDownloadBehavior', { behavior: 'allow', downloadPath });
    let human;
    chrome.push(
      await timeOf(async () => {
        human = await stage.humanTab(at);
        await until(() =>
          human.evaluate('document.readyState === "complete" && document.images.length === 2'),
        );
        await human.evaluate('document.links[0].click()');
        await until(() => existsSync(join(downloadPath, 'scan.jpg')));
      }),
    );
    await human.close();
    const tab = await stage.agent.open(at);
    ours.push(await timeOf(async () => expect(savedBy(await book.save(at)).sha256).toBe(sha256(bytes))));
    await stage.agent.close(tab);
  }
  report({
    what: `filing a shown JPEG of ${(jpeg.length / MB).toFixed(1)} MB`,
    value: median(ours),
    atMost: Math.round(Math.max(1500, 1.5 * median(chrome))),
    unit: 'ms',
    basis: `Chrome loads the page and downloads the image in ${Math.round(median(chrome))} ms`,
  });
});

test.for([
  [24, 6000, 4000, 1024, 400],
  [100, 12_000, 8400, 2048, 1024],
])('stitching %i megapixels', async ([megapixels, width, height, tile, atMost]) => {
  const book = await stage.newBook({ detail: 'full' });
  const page = scan(book.image, width, height);
  await page.pixels();
  const at = book.viewer('osd', `?size=${width}x${height}&tile=${tile}`);
  const args = [
    'media',
    'save',
    book.task,
    '--image',
    `${book.image}`,
    '--at',
    at,
    '--detail',
    'full',
    '--json',
  ];
  const result = await stage.computer.run(args, { env: { NODE_OPTIONS: SAY_PEAK } });
  expect(await checkMarks(savedBy(result).path, page)).toMatchObject({ width, height, wrong: [] });
  report({
    what: `peak memory of saving ${megapixels} MP from tiles`,
    value: result.stderr / 1024,
    atMost,
    unit: 'MB',
  });
});

test('a refusal past a limit', async () => {
  const tile = await scan(2, 512, 512).jpeg();
  const rounds = [];
  while (rounds.length < 7) {
    const [tiled, whole, usual] = [
      await stage.newBook({ detail: 'full' }),
      await stage.newBook(),
      await stage.newBook(),
    ];
    stage.archive.route(tiled.host, /_files\//, (request, response) => sendJpeg(response, tile));
    const heavy = servePage(whole, (response) =>
      response.writeHead(200, { 'content-type': 'image/jpeg', 'content-length': 501 * MB }).write(tile),
    );
    await scan(usual.image).jpeg();
    rounds.push({
      saving: () => usual.save(usual.viewer('img')),
      '300 MP': () => tiled.save(tiled.viewer('osd', '?size=20000x15001'), '--detail', 'full'),
      '500 MB': () => whole.save(heavy),
    });
  }
  const refusing = (limit) => async (round) =>
    expect((await rounds[round][limit]()).json.code).toBe('too-large');
  const { saving, ...refusals } = await compare(
    {
      saving: async (round) => savedBy(await rounds[round].saving()),
      '300 MP': refusing('300 MP'),
      '500 MB': refusing('500 MB'),
    },
    rounds.length,
  );
  for (const [limit, ms] of Object.entries(refusals)) {
    const basis = `${Math.round(ms)} ms with opening the page, against ${Math.round(saving)} ms for an ordinary save`;
    report({ what: `refusing a scan past ${limit}`, value: ms / saving, atMost: 2, basis });
  }
});

test('50 saves in a row', async () => {
  const worker = await stage.worker();
  const memory = async () => {
    await worker.send('HeapProfiler.collectGarbage');
    const host =
      execFileSync('ps', ['-o', 'rss=', '-p', String(stage.hostPid())], { encoding: 'utf8' }) / 1024;
    return { host, worker: (await worker.send('Runtime.getHeapUsage')).usedSize / MB };
  };
  const jpeg = await scan(3).jpeg();
  let early;
  for (let save = 1; save <= 60; save++) {
    // Each on a site of its own, since one site is slowed down after twelve requests.
    const book = await stage.newBook();
    savedBy(
      await book.save(
        servePage(book, (response) => sendJpeg(response, Buffer.concat([jpeg, Buffer.from([save])]))),
      ),
    );
    if (save === 10) early = await memory();
  }
  const late = await memory();
  for (const part of ['host', 'worker']) {
    const basis = `${early[part].toFixed(1)} MB before, ${late[part].toFixed(1)} MB after`;
    report({
      what: `memory of the ${part} over 50 saves`,
      value: late[part] / early[part],
      atMost: 1.25,
      basis,
    });
  }
});
