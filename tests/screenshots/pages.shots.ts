import { mkdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import sharp from 'sharp';
import { it } from 'vitest';
import { LANGUAGES } from '../../protocol/language.ts';
import { ROOT } from '../rig/computer.ts';
import { SCHEMES, tourPages, useScheme } from '../rig/page-tour.ts';
import { startStage } from '../rig/stage.ts';

const FOLDER = process.env.SCREENSHOTS ?? join(tmpdir(), 'strom-guard-screenshots');
const MANUAL = join(ROOT, 'docs/images');
const IN_THE_MANUAL = ['popup', 'consent', 'waiting', 'activity', 'link-missing', 'refusal'];

async function photograph(page) {
  const { width, height } = (await page.send('Page.getLayoutMetrics')).cssContentSize;
  const whole = page.scrolls
    ? { captureBeyondViewport: true, clip: { x: 0, y: 0, width, height, scale: 1 } }
    : {};
  return Buffer.from((await page.send('Page.captureScreenshot', whole)).data, 'base64');
}

it.each(LANGUAGES)('photographs every page in %s', async (language) => {
  for (const folder of [FOLDER, MANUAL]) mkdirSync(folder, { recursive: true });
  const flags = [`--accept-lang=${language}`, '--hide-scrollbars', '--screen-info={1400x1000}'];
  const stage = await startStage({ flags });
  async function visit(name, page) {
    for (const scheme of SCHEMES) {
      await useScheme(page, scheme);
      const picture = await photograph(page);
      writeFileSync(join(FOLDER, `${name}.${language}.${scheme}.png`), picture);
      if (language === 'en' && scheme === 'light' && IN_THE_MANUAL.includes(name))
        await sharp(picture)
          .png({ palette: true })
          .toFile(join(MANUAL, `${name}.png`));
    }
  }
  try {
    await tourPages(stage, visit, { links: ['missing', 'crashed', 'oldHost', 'oldExtension'] });
  } finally {
    await stage.close();
  }
  console.log(`The pictures are in ${FOLDER}`);
});
