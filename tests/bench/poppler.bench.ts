import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, it } from 'vitest';
import { scansIn } from '../../native-host/scans/intake/pages.ts';
import { say } from './figures.ts';

/** A folder of PDFs that others have made. The comparison needs poppler's `pdfimages` and `pdftoppm`. */
const SAMPLES = process.env.PDF_SAMPLES;
const GRID = 48;

const poppler = (program, ...words) =>
  spawnSync(program, words, { maxBuffer: 2 ** 28, timeout: 60_000 }).stdout;

/** The first page with an image of at least 200 by 200 pixels. */
function pageWithImage(path) {
  const rows = String(poppler('pdfimages', '-list', '-l', '5', path))
    .split('\n')
    .slice(2);
  const images = rows.map((row) => row.trim().split(/\s+/).map(Number));
  return images.find(([, , , width, height]) => width >= 200 && height >= 200)?.[0];
}

async function glance(image) {
  const { data, info } = await image
    .flatten({ background: 'white' })
    .png()
    .toBuffer({ resolveWithObject: true });
  const tones = await sharp(data).resize(GRID, GRID, { fit: 'fill' }).greyscale().raw().toBuffer();
  return { tones: [...tones], shape: info.width / info.height };
}

const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

function agree(ours, theirs) {
  const [a, b] = [ours, theirs].map(({ tones }) => tones.map((tone) => tone - mean(tones)));
  const spread = Math.sqrt(mean(a.map((tone) => tone ** 2)) * mean(b.map((tone) => tone ** 2)));
  const areEven = [...a, ...b].every((tone) => Math.abs(tone) < 3);
  return (
    Math.abs(ours.shape / theirs.shape - 1) <= 0.03 &&
    mean(ours.tones.map((tone, at) => Math.abs(tone - theirs.tones[at]))) <= 12 &&
    (areEven || mean(a.map((tone, at) => tone * b[at])) / spread >= 0.95)
  );
}

async function compared(path, page) {
  const theirs = poppler('pdftoppm', '-cropbox', '-png', '-scale-to', '1000', '-f', page, '-l', page, path);
  if (theirs.length === 0) return { verdict: 'not drawn by poppler' };
  let scan;
  try {
    for await (scan of scansIn(readFileSync(path), () => [page]));
  } catch (error) {
    return { verdict: `refused as ${error.code}` };
  }
  const small = await sharp(scan.bytes).autoOrient().resize(1000, 1000, { fit: 'inside' }).png().toBuffer();
  const [ours, shown] = [await glance(sharp(small)), await glance(sharp(theirs))];
  if (agree(ours, shown))
    return { verdict: 'agrees', alsoMirrored: agree(await glance(sharp(small).flop()), shown) };
  // A JPEG that is kept byte for byte lacks the white margin of its page.
  const trimmed = (bytes) => glance(sharp(bytes).trim({ background: 'white', threshold: 20 }));
  const lacksMargin = scan.extension === 'jpg' && agree(await trimmed(small), await trimmed(theirs));
  return { verdict: lacksMargin ? 'agrees but for the margin' : 'differs' };
}

it.runIf(SAMPLES)('files the pages of PDFs as poppler shows them', async () => {
  const counts = {};
  const count = (what) => (counts[what] = (counts[what] ?? 0) + 1);
  for (const name of readdirSync(SAMPLES, { recursive: true }).filter((each) => each.endsWith('.pdf'))) {
    const page = pageWithImage(join(SAMPLES, name));
    if (page === undefined) continue;
    const { verdict, alsoMirrored } = await compared(join(SAMPLES, name), page);
    if (verdict !== 'agrees') say(`${name}, page ${page}: ${verdict}`);
    count(verdict);
    if (alsoMirrored) count('of those that agree, would also if mirrored');
  }
  say(`FIGURE PDF pages against poppler: ${JSON.stringify(counts)}`);
  expect(counts.agrees).toBeGreaterThan(0);
});
