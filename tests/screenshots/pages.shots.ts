import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { it } from 'vitest';
import { LANGUAGES } from '../../protocol/language.ts';
import { scan } from '../practice/scans.ts';
import { ROOT } from '../rig/computer.ts';
import { SCHEMES, tourPages, useScheme } from '../rig/page-tour.ts';
import { startStage } from '../rig/stage.ts';
import { cardOf, openWaiting } from '../rig/waiting-page.ts';

const FOLDER = process.env.SCREENSHOTS ?? join(tmpdir(), 'strom-guard-screenshots');
const MANUAL = join(ROOT, 'docs/images');
const IN_THE_MANUAL = [
  'welcome',
  'popup',
  'consent',
  'waiting',
  'filing',
  'activity',
  'link-missing',
  'refusal',
];

/** The pictures that show only one part of their page. */
const PARTS = { refusal: 'main', filing: cardOf({ id: 1 }) };

function boxAround(selector) {
  const { x, y, width, height } = document.querySelector(selector).getBoundingClientRect();
  return { x: x + scrollX - 12, y: y + scrollY - 12, width: width + 24, height: height + 24 };
}

async function photograph(page, part) {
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

it.each(LANGUAGES)('photographs every page in %s', async (language) => {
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
    await tourPages(stage, visit, { links: ['missing', 'crashed', 'oldHost', 'oldExtension'] });
    await visit('filing', await droppedScans(stage));
  } finally {
    await stage.close();
  }
  console.log(`The pictures are in ${FOLDER}`);
});
