import { outranks } from '../../policy/numbered-by.ts';
import { covers, isSameSize, regionAt, regionIn, wholeOf } from '../../policy/region.ts';
import type { Region, RegionWish, Size } from '../../policy/region.ts';
import { StromError } from '../../protocol/errors.ts';
import { soundImage } from './file-check.ts';
import { formatRegion, imageId, noSuchImage, parseRegion, recordsOf } from './images.ts';
import type { Image } from './images.ts';
import type { Research } from './research.ts';

/** What a research has of one image. */
export interface Holding {
  whole: Image | undefined;
  /** The saved regions, but for those that may show another page than the whole image does. */
  parts: Image[];
  /** The size in whose pixels its regions count. */
  original: Size | undefined;
}

/** A level that was filed without the size of its original is taken to be of a pyramid that halves. */
export function originalOf({ source, width, height }: Pick<Image, 'source' | 'width' | 'height'>): Size {
  const factor = 2 ** ((source.levels ?? 0) - (source.level ?? 0));
  return source.fullSize ?? { width: width * factor, height: height * factor };
}

/** Whether the image that a region was saved beside has since given way to what may be another page. */
export function isOutdated(research: Research, part: Image): boolean {
  const wholes = recordsOf(research, part.book, part.number).filter(({ region }) => region === null);
  return wholes.some((old, at) => {
    const next = wholes[at + 1];
    const gotSharper = next && next.width > old.width && isSameSize(originalOf(next), originalOf(old));
    return old.superseded !== null && old.superseded > part.source.time && !gotSharper;
  });
}

export function holdingOf(research: Research, book: number, number: string): Holding {
  const held = recordsOf(research, book, number).filter(({ superseded }) => superseded === null);
  const whole = held.find(({ region }) => region === null);
  const isInDoubt = (part: Image): boolean =>
    isOutdated(research, part) || (whole !== undefined && outranks(whole, part));
  const parts = held.filter((image) => image.region !== null && !isInDoubt(image));
  // A region came from the archive's viewer, and the whole image perhaps from a smaller download.
  const original =
    parts.findLast(({ source }) => source.fullSize)?.source.fullSize ?? (whole && originalOf(whole));
  return { whole, parts, original };
}

/** A region as an image's record would have it. Per cent stay unknown until the original's size is known. */
export function recordedRegion({ original }: Holding, wish: RegionWish): string | undefined {
  const region = wish.perCent ? original && regionIn(original, wish) : wish;
  return region && !('refused' in region) ? formatRegion(region) : undefined;
}

/** Where a region of the original is to be read. */
export interface Cutout {
  image: Image;
  /** In the original's pixels. */
  region: Region;
  /** In the file's. */
  area: Region;
  original: Size | undefined;
}

export function cutoutFrom(image: Image, region: Region, original: Size | undefined): Cutout | undefined {
  const own = image.region === null ? original : (image.source.fullSize ?? original);
  const held = image.region === null ? own && wholeOf(own) : parseRegion(image.region);
  const wanted = own && original ? regionAt(own, original, region) : region;
  if (!held || !covers(held, wanted)) return undefined;
  const area = regionAt(image, held, { ...wanted, x: wanted.x - held.x, y: wanted.y - held.y });
  return { image, region, area, original };
}

/** The sharpest file that holds all of a region: one that was saved of a part, or else the whole image. */
export function sharpestCutout(research: Research, book: number, number: string, wish: RegionWish): Cutout {
  const { whole, parts, original } = holdingOf(research, book, number);
  const region = original ? regionIn(original, wish) : wish.perCent ? undefined : wish;
  const name = imageId({ book, number });
  if (region && 'refused' in region) {
    const message = `The region does not lie within ${name}, whose original has ${region.size.width} × ${region.size.height} px.`;
    throw new StromError('bad-region', message, 'Give X,Y,W,H in those pixels, or per cent: pct:10,20,50,15');
  }
  const present = parts.filter(({ fault }) => !fault);
  const cutouts = [whole, ...present].flatMap(
    (image) => (image && region && cutoutFrom(image, region, original)) ?? [],
  );
  const [sharpest] = cutouts.sort((one, other) => other.area.width - one.area.width);
  if (sharpest) return { ...sharpest, image: soundImage(research, sharpest.image) };
  if (parts.length === 0) throw noSuchImage(book, number);
  const saved = parts.map((part) => part.region).join(' and ');
  throw new StromError(
    'not-found',
    `Of ${name} there is only ${saved}.`,
    'Give a region within that, or save the whole image.',
  );
}
