import { isScanSized } from '../../policy/detail.ts';
import type { PagePicture } from './probe/reports.ts';

/** A picture that takes less of the page is a thumbnail, however large its file. */
const LEAST_AREA = 200 * 200;
/** A second picture with this share of the first one's area is just as likely. */
const RIVAL_SHARE = 0.6;
const WIDEST_SCAN = 3.5;

export type Choice =
  | {
      kind: 'scan' | 'loading' | 'broken' | 'thumbnail' | 'unknown-viewer' | 'two-scans';
      picture: PagePicture;
    }
  | { kind: 'nothing'; picture?: undefined };

const isBanner = ({ kind, width, height }: PagePicture): boolean =>
  kind === 'whole' && width > height * WIDEST_SCAN;

/** Where the page cannot know the size, the host measures the file. */
function mayBeScan(picture: PagePicture): boolean {
  if (picture.kind === 'unknown' || picture.state === 'broken') return false;
  return picture.area >= LEAST_AREA && (picture.width === 0 || isScanSized(picture));
}

/** Which of the pictures in all of a tab's frames is the scan. */
export function chooseScan(pictures: readonly PagePicture[]): Choice {
  const ranked = pictures.filter((picture) => !isBanner(picture)).sort((one, other) => other.area - one.area);
  const [largest] = ranked;
  if (!largest) return { kind: 'nothing' };

  const likely = ranked.filter(({ area }) => area >= largest.area * RIVAL_SHARE);
  const scans = likely.filter(mayBeScan);
  const loading = scans.find(({ state }) => state === 'loading');
  const [scan] = scans;
  if (loading) return { kind: 'loading', picture: loading };
  if (scan && scans.some(({ key }) => key !== scan.key)) return { kind: 'two-scans', picture: scan };
  // The larger thing beside this picture may be the viewer, and the picture only an illustration.
  if (scan && (largest.kind !== 'unknown' || largest.area < scan.area * 1.05))
    return { kind: 'scan', picture: scan };

  if (largest.kind === 'unknown')
    return largest.area >= LEAST_AREA ? { kind: 'unknown-viewer', picture: largest } : { kind: 'nothing' };
  if (largest.state === 'broken') return { kind: 'broken', picture: largest };
  return largest.width > 0 ? { kind: 'thumbnail', picture: largest } : { kind: 'nothing' };
}
