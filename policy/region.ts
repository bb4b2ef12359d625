export interface Size {
  width: number;
  height: number;
}

export interface Region extends Size {
  x: number;
  y: number;
}

/** Two records of one scan's size differ by no more than the rounding of its levels. */
const SIZE_TOLERANCE = 0.01;

/** A region as it was typed: in the original's pixels, or in per cent. */
export interface RegionWish extends Region {
  perCent?: boolean | undefined;
  /** The size that the original was thought to have when the pixels were counted. */
  countedIn?: Size | undefined;
}

export type RegionRefusal =
  | { refused: 'bad-region'; size: Size }
  /** `perCent` names the same place in both. */
  | { refused: 'other-original'; size: Size; countedIn: Size; perCent: string };

export function wholeOf({ width, height }: Size): Region {
  return { x: 0, y: 0, width, height };
}

export function covers(outer: Region, inner: Region): boolean {
  return (
    inner.x >= outer.x &&
    inner.y >= outer.y &&
    inner.x + inner.width <= outer.x + outer.width &&
    inner.y + inner.height <= outer.y + outer.height
  );
}

export function isSameSize(one: Size, other: Size): boolean {
  const near = (length: number, to: number): boolean => Math.abs(length - to) <= to * SIZE_TOLERANCE;
  return near(one.width, other.width) && near(one.height, other.height);
}

/** The pixels of a scaled copy that hold a region of the original. */
export function regionAt(copy: Size, original: Size, region: Region): Region {
  const x = Math.floor((region.x * copy.width) / original.width);
  const y = Math.floor((region.y * copy.height) / original.height);
  const right = Math.ceil(((region.x + region.width) * copy.width) / original.width);
  const bottom = Math.ceil(((region.y + region.height) * copy.height) / original.height);
  return { x, y, width: right - x, height: bottom - y };
}

/** As in IIIF, what reaches past the edge is left off. */
function spanOf(from: number, length: number, whole: number): [start: number, length: number] {
  const start = Math.min(Math.round((from * whole) / 100), whole - 1);
  const end = Math.min(Math.round(((from + length) * whole) / 100), whole);
  return [start, Math.max(1, end - start)];
}

function inPerCent({ x, y, width, height }: Region, of: Size): string {
  const shares = [x / of.width, y / of.height, width / of.width, height / of.height];
  return `pct:${shares.map((share) => Math.ceil(share * 10_000) / 100).join(',')}`;
}

/** The pixels of an original that a wish names. */
export function regionIn(
  original: Size,
  { perCent, countedIn, ...region }: RegionWish,
): Region | RegionRefusal {
  if (perCent) {
    const [x, width] = spanOf(region.x, region.width, original.width);
    const [y, height] = spanOf(region.y, region.height, original.height);
    return { x, y, width, height };
  }
  // Pixels that lie outside the filed copy were not counted in it.
  if (countedIn && !isSameSize(countedIn, original) && covers(wholeOf(countedIn), region))
    return { refused: 'other-original', size: original, countedIn, perCent: inPerCent(region, countedIn) };
  return covers(wholeOf(original), region) ? region : { refused: 'bad-region', size: original };
}
