import { isScanSized } from '../../policy/detail.ts';
import type { PagePicture } from './probe/reports.ts';

/** A picture that takes less of the page is a thumbnail, however large its file. */
export const LEAST_AREA = 200 * 200;
/** A second picture with this share of the first one's area is just as likely. */
const RIVAL_SHARE = 0.6;
/** So is a leaf of this share that is laid out alike: the larger one may be a fold-out. */
const FACING_SHARE = 0.2;
const WIDEST_SCAN = 3.5;

export type Choice =
  /** `leaves` are all that its viewer shows of the book, in their order, and `picture` is the first. */
  | { kind: 'scan'; picture: PagePicture; leaves: PagePicture[] }
  | { kind: 'loading' | 'broken' | 'thumbnail' | 'unknown-viewer'; picture: PagePicture }
  /** `areLayers`: they are images of one page, such as daylight and ultraviolet. */
  | { kind: 'two-scans'; picture: PagePicture; areLayers: boolean }
  | { kind: 'nothing'; picture?: undefined };

const isBanner = ({ kind, width, height }: PagePicture): boolean =>
  kind === 'whole' && width > height * WIDEST_SCAN;

/** Where the page cannot know the size, the host measures the file. */
function mayBeScan(picture: PagePicture): boolean {
  if (picture.kind === 'unknown' || picture.state === 'broken') return false;
  return picture.area >= LEAST_AREA && (picture.width === 0 || isScanSized(picture));
}

const isAlike = (one: number, other: number): boolean => Math.abs(one - other) <= 0.05 * Math.max(one, other);

function mayFace(largest: PagePicture, other: PagePicture): boolean {
  const alike = isAlike(largest.box.height, other.box.height) || isAlike(largest.box.width, other.box.width);
  return alike && other.viewer === largest.viewer && other.area >= largest.area * FACING_SHARE;
}

/** The scan with its facing leaves, unless another picture rivals it that no position tells apart. */
function withLeaves(scan: PagePicture, rivals: PagePicture[], all: PagePicture[]): Choice {
  const isLeaf = ({ place, state, kind }: PagePicture): boolean =>
    place !== undefined && place.book === scan.place?.book && state === 'shown' && kind !== 'unknown';
  const byKey = new Map([...all.filter(isLeaf), scan].map((leaf) => [leaf.key, leaf]));
  const positionOf = ({ place }: PagePicture): number => place?.position ?? 0;
  const leaves = [...byKey.values()].sort((one, other) => positionOf(one) - positionOf(other));
  const toldApart = new Set(leaves.map(positionOf)).size === leaves.length;
  if (!toldApart || rivals.some(({ key }) => !byKey.has(key)))
    return { kind: 'two-scans', picture: scan, areLayers: !toldApart };
  return { kind: 'scan', picture: leaves[0] ?? scan, leaves };
}

/** Which of the pictures in all of a tab's frames is the scan. */
export function chooseScan(pictures: readonly PagePicture[]): Choice {
  const ranked = pictures.filter((picture) => !isBanner(picture)).sort((one, other) => other.area - one.area);
  const [largest] = ranked;
  if (!largest) return { kind: 'nothing' };

  const likely = ranked.filter((each) => each.area >= largest.area * RIVAL_SHARE || mayFace(largest, each));
  const scans = likely.filter(mayBeScan);
  const loading = scans.find(({ state }) => state === 'loading');
  const [scan] = scans;
  if (loading) return { kind: 'loading', picture: loading };
  // The larger thing beside this picture may be the viewer, and the picture only an illustration.
  const leastShare = largest.kind === 'unknown' ? 0.95 : RIVAL_SHARE;
  if (scan && scan.area >= largest.area * leastShare) return withLeaves(scan, scans, ranked);

  if (largest.kind === 'unknown')
    return largest.area >= LEAST_AREA ? { kind: 'unknown-viewer', picture: largest } : { kind: 'nothing' };
  if (largest.state === 'broken') return { kind: 'broken', picture: largest };
  return largest.width > 0 ? { kind: 'thumbnail', picture: largest } : { kind: 'nothing' };
}
