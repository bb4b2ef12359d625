import { isScanSized } from '../../policy/detail.ts';
import type { Sight } from './sight.ts';

/** A picture that takes less of the page is a thumbnail, however large its file. */
const LEAST_AREA = 200 * 200;
/** A second picture with this share of the first one's area is just as likely. */
const RIVAL_SHARE = 0.6;
const WIDEST_SCAN = 3.5;

export type Choice =
  | { kind: 'scan' | 'loading' | 'broken' | 'thumbnail' | 'unknown-viewer' | 'two-scans'; sight: Sight }
  | { kind: 'nothing'; sight?: undefined };

const isBanner = ({ kind, width, height }: Sight): boolean =>
  kind === 'whole' && width > height * WIDEST_SCAN;

/** Where the page cannot know the size, the host measures the file. */
function mayBeScan(sight: Sight): boolean {
  if (sight.kind === 'unknown' || sight.state === 'broken') return false;
  return sight.area >= LEAST_AREA && (sight.width === 0 || isScanSized(sight));
}

/** Which of the pictures in all of a tab's frames is the scan. */
export function chooseScan(sights: readonly Sight[]): Choice {
  const ranked = sights.filter((sight) => !isBanner(sight)).sort((one, other) => other.area - one.area);
  const [largest] = ranked;
  if (!largest) return { kind: 'nothing' };

  const likely = ranked.filter(({ area }) => area >= largest.area * RIVAL_SHARE);
  const scans = likely.filter(mayBeScan);
  const loading = scans.find(({ state }) => state === 'loading');
  const [scan] = scans;
  if (loading) return { kind: 'loading', sight: loading };
  if (scan && scans.some(({ key }) => key !== scan.key)) return { kind: 'two-scans', sight: scan };
  // The larger thing beside this picture may be the viewer, and the picture only an illustration.
  if (scan && (largest.kind !== 'unknown' || largest.area < scan.area * 1.05))
    return { kind: 'scan', sight: scan };

  if (largest.kind === 'unknown')
    return largest.area >= LEAST_AREA ? { kind: 'unknown-viewer', sight: largest } : { kind: 'nothing' };
  if (largest.state === 'broken') return { kind: 'broken', sight: largest };
  return largest.width > 0 ? { kind: 'thumbnail', sight: largest } : { kind: 'nothing' };
}
