import { mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { liesWithin } from '../../../policy/detail.ts';
import type { Region, Size } from '../../../policy/detail.ts';
import { evidenceOf } from '../../../policy/numbered-by.ts';
import type { Evidence } from '../../../policy/numbered-by.ts';
import { excerpt } from '../../../policy/words.ts';
import { failureOf, StromError, usageError } from '../../../protocol/errors.ts';
import { checkFolder } from '../../platform/given-folder.ts';
import { decoding } from '../intake/verify.ts';
import { formatId } from '../../research/ids.ts';
import { formatRegion, getImage } from '../../research/images.ts';
import { typedImage, typedRegion } from '../../research/input.ts';
import type { Research } from '../../research/research.ts';
import type { Saved, SavedImage, View } from './saved.ts';

/** An agent's eyes take no more than this, and its client would scale the rest away. */
const LONGEST_SIDE = 2000;
const KEPT_VIEWS = 100;
const CLOCKS_DIFFER_MS = 60_000;

interface ViewRequest {
  /** Such as `B1:57`. */
  image: string;
  region?: string | undefined;
  rotate?: string | undefined;
  contrast?: boolean | undefined;
}

function typedAngle(text: string): number {
  const angle = /^[+-]?\d{1,3}(?:[.,]\d+)?$/.test(text.trim()) ? Number(text.replace(',', '.')) : NaN;
  if (Math.abs(angle) <= 360) return angle;
  throw usageError(`"${excerpt(text, 40)}" is no angle.`, 'Give degrees clockwise, such as 90 or -1.5');
}

/** Views are made again at no cost, so only the latest are kept. */
async function removeOldViews(dir: string): Promise<void> {
  const names = (await readdir(dir)).filter((name) => /^(?:B\d+|[\da-f]{12})-\w+.*\.jpg$/.test(name));
  const dated = await Promise.all(
    names.map(async (name) => {
      const time = (await stat(join(dir, name)).catch(() => undefined))?.mtimeMs ?? 0;
      // Views dated by a clock that has since been put back must not push out a new one.
      return { name, time: time > Date.now() + CLOCKS_DIFFER_MS ? time - Number.MAX_SAFE_INTEGER : time };
    }),
  );
  const old = dated.sort((one, other) => other.time - one.time).slice(KEPT_VIEWS);
  await Promise.all(old.map(({ name }) => rm(join(dir, name), { force: true })));
}

async function writeView(
  bytes: Buffer,
  scan: Size,
  {
    region,
    angle = 0,
    contrast,
  }: { region?: Region | undefined; angle?: number; contrast?: boolean | undefined },
  path: string,
): Promise<Omit<View, 'recordset' | 'image' | keyof Evidence>> {
  const { data, info } = await decoding(bytes, {}, (image) => {
    image.autoOrient();
    if (region) image.extract({ left: region.x, top: region.y, width: region.width, height: region.height });
    image
      .resize(LONGEST_SIDE, LONGEST_SIDE, { fit: 'inside', withoutEnlargement: true })
      .flatten({ background: 'white' })
      .rotate(angle, { background: 'white' });
    if (contrast) image.greyscale().normalise({ lower: 1, upper: 95 }).sharpen({ sigma: 1 });
    return image.jpeg({ quality: 90 }).toBuffer({ resolveWithObject: true });
  });
  checkFolder(dirname(path));
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, data);
  await removeOldViews(dirname(path));
  const { width, height } = region ?? scan;
  return {
    path,
    width: info.width,
    height: info.height,
    scan,
    scale: Math.min(1, LONGEST_SIDE / Math.max(width, height)),
  };
}

/** A saved image with a view of it in `dir`. It never fails, since the agent must still learn what was filed. */
export async function withView(saved: SavedImage, dir: string, bytes?: Buffer): Promise<Saved> {
  const { recordset, image, region, width, height } = saved;
  const name = `${recordset ?? saved.sha256.slice(0, 12)}-${image}${region === null ? '' : `_region${region}`}.jpg`;
  try {
    const view = await writeView(
      bytes ?? (await readFile(saved.path)),
      { width, height },
      {},
      join(dir, name),
    );
    return { ...saved, view: { ...view, recordset, image, ...evidenceOf(saved) } };
  } catch (error) {
    const hint = `Read the file itself, or mend ${dir}.`;
    return { ...saved, view: null, viewProblem: { ...failureOf(error), hint } };
  }
}

/** Writes a cropped, turned or sharpened copy of a saved scan into `views/`. The scan stays as it is. */
export async function viewImage(research: Research, typed: ViewRequest): Promise<View> {
  const { book, number } = typedImage(typed.image);
  const region = typed.region === undefined ? undefined : typedRegion(typed.region);
  const angle = typed.rotate === undefined ? 0 : typedAngle(typed.rotate);
  const { path: stored, width, height, numberedBy } = getImage(research, book, number);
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

  const { contrast } = typed;
  const traits = [region && formatRegion(region), angle !== 0 && `turned${angle}`, contrast && 'contrast'];
  const name = `${[`${recordset}-${number}`, ...traits.filter(Boolean)].join('_')}.jpg`;
  const view = await writeView(bytes, scan, { region, angle, contrast }, research.path(`views/${name}`));
  return { ...view, recordset, image: number, ...evidenceOf({ numberedBy }) };
}
