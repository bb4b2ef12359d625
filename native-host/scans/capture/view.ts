import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { step } from '../../../policy/advice.ts';
import type { Advice } from '../../../policy/advice.ts';
import { VIEW_LONG_SIDE } from '../../../policy/detail.ts';
import { evidenceOf } from '../../../policy/numbered-by.ts';
import type { Evidence } from '../../../policy/numbered-by.ts';
import { regionAt, wholeOf } from '../../../policy/region.ts';
import type { Size } from '../../../policy/region.ts';
import { excerpt } from '../../../policy/words.ts';
import { failureOf, StromError, usageError } from '../../../protocol/errors.ts';
import { decoding } from '../intake/decoding.ts';
import { holdingOf, originalOf, sharpestCutout } from '../../research/holding.ts';
import type { Cutout } from '../../research/holding.ts';
import { formatId } from '../../research/ids.ts';
import { formatRegion, getImage, imageId, parseRegion } from '../../research/images.ts';
import type { Image } from '../../research/images.ts';
import { typedImage, typedRegion } from '../../research/input.ts';
import type { Research } from '../../research/research.ts';
import { storeView } from '../../research/views-folder.ts';
import type { Saved, SavedImage, View } from './saved.ts';
import { toRegion } from './view-place.ts';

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

interface Look {
  angle?: number;
  contrast?: boolean | undefined;
}

/** What a view is made of. Without a `cutout` it shows all of the file. */
interface Subject extends Size, Pick<Image, 'region' | 'source'> {
  bytes: Buffer;
  original: Size | undefined;
  cutout?: Pick<Cutout, 'region' | 'area'> | undefined;
}

async function writeView(
  subject: Subject,
  { angle = 0, contrast }: Look,
  wanted: string,
): Promise<Omit<View, 'recordset' | 'image' | 'sharper' | keyof Evidence>> {
  const { bytes, cutout, region: savedRegion } = subject;
  const area = cutout?.area ?? wholeOf(subject);
  const { data, info } = await decoding(bytes, {}, (image, size) => {
    const { x: left, y: top, width, height } = regionAt(size, subject, area);
    image.autoOrient();
    if (cutout) image.extract({ left, top, width, height });
    image
      .resize(VIEW_LONG_SIDE, VIEW_LONG_SIDE, { fit: 'inside', withoutEnlargement: true })
      .flatten({ background: 'white' })
      .rotate(angle, { background: 'white' });
    if (contrast) image.greyscale().normalise({ lower: 1, upper: 95 }).sharpen({ sigma: 1 });
    return image.jpeg({ quality: 90 }).toBuffer({ resolveWithObject: true });
  });
  const path = storeView(wanted, data);

  const original = subject.original ?? (savedRegion === null ? originalOf(subject) : null);
  const part = cutout?.region ?? (savedRegion === null ? undefined : parseRegion(savedRegion));
  const shown = part ?? wholeOf(original ?? subject);
  const scale = Math.min(1, VIEW_LONG_SIDE / Math.max(area.width, area.height));
  const factor = Math.max(shown.width, shown.height) / (Math.max(area.width, area.height) * scale);
  return {
    ...{ path, width: info.width, height: info.height },
    scan: { width: subject.width, height: subject.height },
    ...{ scale, original, region: part ? formatRegion(part) : null, savedRegion },
    toRegion: toRegion(info, shown, factor, angle, !part),
  };
}

/** A saved image with a view of it in `dir`. It never fails, since the agent must still learn what was filed. */
export async function withView(saved: SavedImage, dir: string, given?: Buffer): Promise<Saved> {
  const { recordset, image, region } = saved;
  const name = `${recordset ?? saved.sha256.slice(0, 12)}-${image}${region === null ? '' : `_region${region}`}.jpg`;
  try {
    const bytes = given ?? (await readFile(saved.path));
    const view = await writeView(
      { ...saved, bytes, original: saved.original ?? undefined },
      {},
      join(dir, name),
    );
    return { ...saved, view: { ...view, recordset, image, ...evidenceOf(saved) } };
  } catch (error) {
    const hint = `Read the file itself, or mend ${dir}.`;
    return { ...saved, view: null, viewProblem: { ...failureOf(error), hint } };
  }
}

/** The save that gets a region sharper than it is filed, if the archive's viewer has it so. */
function sharperSave({ image, region, area }: Cutout): Advice | undefined {
  const { source, numberedBy } = image;
  if (source.level === source.levels || Math.max(area.width, area.height) >= VIEW_LONG_SIDE) return undefined;
  // Where the viewer states no position, only its address leads to the image.
  const at = numberedBy === 'viewer' ? undefined : source.url;
  return step('media.save', { image: imageId(image), at, region: formatRegion(region) }, { task: '<task>' });
}

/** Writes a cropped, turned or sharpened copy of a saved scan into `views/`. The scan stays as it is. */
export async function viewImage(research: Research, typed: ViewRequest): Promise<View> {
  const { book, number } = typedImage(typed.image);
  const wish = typed.region === undefined ? undefined : typedRegion(typed.region);
  const angle = typed.rotate === undefined ? 0 : typedAngle(typed.rotate);
  const cutout = wish && sharpestCutout(research, book, number, wish);
  const image = cutout?.image ?? getImage(research, book, number);
  const { original } = cutout ?? holdingOf(research, book, number);
  const bytes = await readFile(research.path(image.path)).catch(() => {
    const hint = 'Put it back, or save the image again.';
    throw new StromError('file-missing', `${research.path(image.path)} cannot be read.`, hint);
  });

  const { contrast } = typed;
  const recordset = formatId('B', book);
  const traits = [
    cutout && formatRegion(cutout.region),
    angle !== 0 && `turned${angle}`,
    contrast && 'contrast',
  ];
  const name = `${[`${recordset}-${number}`, ...traits.filter(Boolean)].join('_')}.jpg`;
  const view = await writeView(
    { ...image, bytes, original, cutout },
    { angle, contrast },
    research.path(`views/${name}`),
  );
  const sharper = cutout && sharperSave(cutout);
  return { ...view, recordset, image: number, ...evidenceOf(image), ...(sharper && { sharper }) };
}
