import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { it } from 'vitest';
import { LANGUAGES } from '../../protocol/language.ts';
import { sendPage } from '../practice/archive.ts';
import { scan } from '../practice/scans.ts';
import { ROOT } from '../rig/computer.ts';
import { put } from '../rig/files.ts';
import { SCHEMES, tourPages, useScheme } from '../rig/page-tour.ts';
import { tourResearch } from '../rig/research-page.ts';
import { startStage } from '../rig/stage.ts';
import { until } from '../rig/until.ts';
import { cardOf, openPanel, openWaiting } from '../rig/waiting-page.ts';

const FOLDER = process.env.SCREENSHOTS ?? join(tmpdir(), 'strom-guard-screenshots');
const MANUAL = join(ROOT, 'docs/images');
const IN_THE_MANUAL = [
  'welcome',
  'popup',
  'consent',
  'waiting',
  'filing',
  'offer',
  'confirm',
  'mending',
  'flagged',
  'activity',
  'link-missing',
  'refusal',
  'stopped',
  ...['review', 'book', 'tasks', 'export', 'add', 'search'].map((name) => `research-${name}`),
];

/** The pictures that show only one part of their page. */
const PARTS = {
  refusal: 'main',
  filing: cardOf({ id: 1 }),
  offer: '.offer',
  confirm: '.unconfirmed',
  mending: '.put-right',
  flagged: '.flags',
};

function boxAround(selector) {
  const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
  return { x: x + scrollX - 12, y: y + scrollY - 12, width: width + 24, height: height + 24 };
}

async function photograph(page, part) {
  // A page with a dock scrolls within the window, which would cut the picture off.
  if (part || page.scrolls) await page.evaluate('document.body.style.height = "auto"');
  const { width, height } = (await page.send('Page.getLayoutMetrics')).cssContentSize;
  const box = part ? await page.evaluate(boxAround, part) : { x: 0, y: 0, width, height };
  const area = part || page.scrolls ? { captureBeyondViewport: true, clip: { ...box, scale: 1 } } : {};
  return Buffer.from((await page.send('Page.captureScreenshot', area)).data, 'base64');
}

/** What waits, once the two images that the tour's first task lacks have been dropped on it. */
async function droppedScans(stage) {
  const files = [];
  for (const image of [41, 42]) {
    files.push(join(stage.computer.dir, `${image}.jpg`));
    writeFileSync(files.at(-1), await scan(image).jpeg());
  }
  const page = await openWaiting(stage);
  const size = { width: 960, height: 720, deviceScaleFactor: 1, mobile: false };
  await page.send('Emulation.setDeviceMetricsOverride', size);
  await page.drop({ id: 1 }, files);
  await page.evaluate(() =>
    Promise.all([...document.querySelectorAll('.draft img')].map((image) => image.decode())),
  );
  return page;
}

/** An image on the agent's word, and a download whose name and page disagree. */
async function doubtfulNumbers(stage, visit) {
  const { computer, archive } = stage;
  const book = 'https://digi.ceskearchivy.cz/17';
  await computer.startResearch('Novák');
  await computer.ok('recordset', 'add', 'Třeboň, baptisms 1820–1845', '--url', book);
  await computer.ok('task', 'add', 'Find the baptism of Jan Novák, about 1832', '--where', 'B1');
  await computer.ok('task', 'wait', 'T1', '--images', 'B1:40-45');
  for (const image of [40, 41]) {
    const file = put(join(computer.dir, 'scan.jpg'), await scan(image).jpeg());
    await computer.agent('media', 'add', file, '--recordset', 'B1', '--image', String(image));
  }
  const panel = await openPanel(stage);
  await panel.waitFor('.unconfirmed img');
  await visit('confirm', panel);

  const picture = await scan(44).jpeg();
  mkdirSync(join(computer.env.HOME, 'Downloads'), { recursive: true });
  archive.route(null, /^\/17\/44$/, (_, response) =>
    sendPage(response, '<a href="/45.jpg" download>Save</a>'),
  );
  archive.route(null, /^\/45\.jpg$/, (_, response) =>
    response.writeHead(200, { 'content-type': 'image/jpeg' }).end(picture),
  );
  const tab = await stage.humanTab(`${book}/44`);
  await until(() => tab.evaluate('document.links.length > 0'));
  await tab.click('a');
  await panel.waitFor('.offer img');
  await visit('offer', panel);
}

/** A wrong page that has been read, and what follows when it is moved. */
async function aSlip(stage, visit) {
  const { computer } = stage;
  await computer.startResearch('Novák');
  await computer.ok('recordset', 'add', 'Třeboň, baptisms 1820–1845');
  await computer.ok('task', 'add', 'Find the baptism of Jan Novák, about 1832', '--where', 'B1');
  for (const [name, image] of [
    [40, 40],
    [41, 14],
    [42, 42],
  ])
    await computer.ok(
      'media',
      'add',
      put(join(computer.dir, `${name}.jpg`), await scan(image).jpeg()),
      '--recordset',
      'B1',
    );
  await computer.ok(
    'search',
    'add',
    'Jan Novák',
    '--result',
    'negative',
    '--task',
    'T1',
    '--images',
    'B1:40-42',
  );
  await computer.ok('task', 'done', 'T1', '--result', 'He is not in these pages.');
  const page = await openWaiting(stage);
  await page.send('Emulation.setDeviceMetricsOverride', {
    width: 760,
    height: 1200,
    deviceScaleFactor: 1,
    mobile: false,
  });
  for (const part of [
    '.put-right summary',
    '.records .actions button',
    '.put-right li:nth-child(2) > .image.saved',
  ]) {
    await page.waitFor(part);
    await page.click(part);
  }
  await page.waitFor('.mend-image img');
  await page.type('.mend-image input', '14');
  await visit('mending', page);
  await page.click('.mend-image .primary');
  await page.waitFor('.flags');
  await visit('flagged', page);
  await page.click('.parts button:last-child');
  await page.send('Emulation.setDeviceMetricsOverride', {
    width: 360,
    height: 1200,
    deviceScaleFactor: 1,
    mobile: false,
  });
  await visit('mended-panel', page);
}

/** Starts a browser in that language, and keeps a picture of each page that `tour` visits. */
async function photographIn(language, tour) {
  for (const folder of [FOLDER, MANUAL]) mkdirSync(folder, { recursive: true });
  const flags = [`--accept-lang=${language}`, '--hide-scrollbars', '--screen-info={1400x1000}'];
  const stage = await startStage({ flags });
  async function visit(name, page) {
    for (const scheme of SCHEMES) {
      await useScheme(page, scheme);
      const picture = await photograph(page, PARTS[name]);
      writeFileSync(join(FOLDER, `${name}.${language}.${scheme}.png`), picture);
      if (language === 'en' && scheme === 'light' && IN_THE_MANUAL.includes(name))
        await sharp(picture)
          .png({ palette: true })
          .toFile(join(MANUAL, `${name}.png`));
    }
  }
  try {
    await tour(stage, visit);
  } finally {
    await stage.close();
  }
  console.log(`The pictures are in ${FOLDER}`);
}

it.each(LANGUAGES)('photographs every page in %s', (language) =>
  photographIn(language, async (stage, visit) => {
    await tourPages(stage, visit, { links: ['missing', 'crashed', 'oldHost', 'oldExtension'] });
    await visit('filing', await droppedScans(stage));
  }),
);

it.each(LANGUAGES)('photographs doubtful numbers in %s', (language) =>
  photographIn(language, doubtfulNumbers),
);

it.each(LANGUAGES)('photographs a slip in %s', (language) => photographIn(language, aSlip));

it.each(LANGUAGES)('photographs the Research page in %s', (language) => photographIn(language, tourResearch));
