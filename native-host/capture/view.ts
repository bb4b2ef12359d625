import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { liesWithin } from '../../policy/detail.ts';
import type { Size } from '../../policy/detail.ts';
import { excerpt } from '../../policy/words.ts';
import { StromError, usageError } from '../../protocol/errors.ts';
import { decoding } from '../intake/verify.ts';
import { formatId } from '../research/ids.ts';
import { formatRegion, getImage } from '../research/images.ts';
import { typedImage } from '../research/input.ts';
import type { Research } from '../research/research.ts';
import { typedRegion } from './typed-region.ts';

/** An agent's eyes take no more than this, and its client would scale the rest away. */
const LONGEST_SIDE = 2000;
const KEPT_VIEWS = 100;

interface ViewRequest {
  /** Such as `B1:57`. */
  image: string;
  region?: string | undefined;
  rotate?: string | undefined;
  contrast?: boolean | undefined;
}

interface View extends Size {
  path: string;
  recordset: string;
  image: string;
  /** The size of the saved scan, in whose pixels the region is given. */
  scan: Size;
  /** Less than 1 where the view had to be scaled down. */
  scale: number;
}

function typedAngle(text: string): number {
  const angle = /^[+-]?\d{1,3}(?:[.,]\d+)?$/.test(text.trim()) ? Number(text.replace(',', '.')) : NaN;
  if (Math.abs(angle) <= 360) return angle;
  throw usageError(`"${excerpt(text, 40)}" is no angle.`, 'Give degrees clockwise, such as 90 or -1.5');
}

/** Views are made again at no cost, so only the latest are kept. */
async function sweep(dir: string): Promise<void> {
  const names = (await readdir(dir)).filter((name) => /^B\d+-\w+.*\.jpg$/.test(name));
  const dated = await Promise.all(
    names.map(async (name) => ({
      name,
      time: (await stat(join(dir, name)).catch(() => undefined))?.mtimeMs ?? 0,
    })),
  );
  const old = dated.sort((one, other) => other.time - one.time).slice(KEPT_VIEWS);
  await Promise.all(old.map(({ name }) => rm(join(dir, name), { force: true })));
}

/** Writes a cropped, turned or sharpened copy of a saved scan into `views/`. The scan stays as it is. */
export async function viewImage(research: Research, typed: ViewRequest): Promise<View> {
  const { book, number } = typedImage(typed.image);
  const region = typed.region === undefined ? undefined : typedRegion(typed.region);
  const angle = typed.rotate === undefined ? 0 : typedAngle(typed.rotate);
  const { path: stored, width, height } = getImage(research, book, number);
  const recordset = formatId('B', book);
  const scan = { width, height };
  if (region && !liesWithin(region, scan)) {
    const message = `The region does not lie within ${recordset}:${number}, which has ${width} × ${height} px.`;
    throw new StromError('bad-region', message, 'Give X,Y,W,H in those pixels.');
  }
  const bytes = await readFile(research.path(stored)).catch(() => {
    const hint = 'Put it back, or save the image again.';
    throw new StromError('file-missing', `${research.path(stored)} cannot be read.`, hint);
  });

  const { x: left, y: top, ...part } = region ?? { x: 0, y: 0, ...scan };
  const scale = Math.min(1, LONGEST_SIDE / Math.max(part.width, part.height));
  const { data, info } = await decoding(bytes, {}, (image) => {
    image
      .autoOrient()
      .extract({ left, top, ...part })
      .resize(LONGEST_SIDE, LONGEST_SIDE, { fit: 'inside', withoutEnlargement: true })
      .flatten({ background: 'white' })
      .rotate(angle, { background: 'white' });
    if (typed.contrast) image.greyscale().normalise({ lower: 1, upper: 95 }).sharpen({ sigma: 1 });
    return image.jpeg({ quality: 90 }).toBuffer({ resolveWithObject: true });
  });

  const traits = [
    region && formatRegion(region),
    angle !== 0 && `turned${angle}`,
    typed.contrast && 'contrast',
  ];
  const dir = research.path('views');
  const path = join(dir, `${[`${recordset}-${number}`, ...traits.filter(Boolean)].join('_')}.jpg`);
  await mkdir(dir, { recursive: true });
  await writeFile(path, data);
  await sweep(dir);
  return { path, recordset, image: number, width: info.width, height: info.height, scan, scale };
}
