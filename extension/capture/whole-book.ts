// A viewer may hold only a part of a book, and count that from 1: a search's hits, an article, a record's images.
import type { CaptureOrder } from '../../protocol/capture.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { WEIGHTS } from './probe/controls/control.ts';
import type { Statement } from './probe/reports.ts';
import { isFarShorter, SHORTEST_BOOK } from './standing.ts';
import type { TabRecord } from './tab-record.ts';

export type Order = Pick<CaptureOrder, 'count'> & Partial<Pick<CaptureOrder, 'number' | 'position'>>;
type Viewer = Pick<TabRecord, 'stated' | 'statements' | 'choice'>;

/** A lightbox or a PDF with more images is taken for a book. */
const LONGEST_PART = 60;

/** How many images the viewer holds, unless something shows where in the book they stand. */
function unplacedCount({ stated, statements }: Viewer, { number, position }: Order): number | undefined {
  const held = stated?.count;
  const countsMore = statements.some(
    (each) => (each.count ?? 0) > (held ?? 0) && (stated?.dissent ?? stated?.position) === each.position,
  );
  // An offset that counts back says where the part begins.
  return countsMore || (position !== undefined && position < Number(number)) ? undefined : held;
}

/** How many images the viewer holds, if they may be a part and no recorded count says that they are all. */
export function partInDoubt(viewer: Viewer, order: Order): number | undefined {
  if (order.count !== undefined) return undefined;
  // A list that may begin anywhere gives no position, until it is known to be as long as the book.
  const isLongList = ({ mayBePart, position, count = 0 }: Statement): boolean =>
    mayBePart === true && position > 0 && count >= SHORTEST_BOOK;
  if (!viewer.stated) return viewer.statements.find(isLongList)?.count;
  const held = unplacedCount(viewer, order);
  if (held === undefined) return undefined;
  return held < SHORTEST_BOOK || (viewer.stated.oftenPart && held <= LONGEST_PART) ? held : undefined;
}

/** Refuses a viewer that is known to hold only a part. */
export function checkWholeBook(viewer: Viewer, order: Order): void {
  const { statements, choice } = viewer;
  const longest = Math.max(...statements.map(({ count = 0 }) => count));
  const own = choice.picture?.place;
  if (!own && longest !== order.count && statements.some((each) => each.countsHits && each.count === longest))
    throw refuse.countsHits();
  const held = unplacedCount(viewer, order);
  // A list may be only the beginning of the book.
  const isTotal = own ?? statements.some(({ weight, count }) => weight === WEIGHTS.image && count === held);
  if (held !== undefined && order.count !== undefined && isTotal && isFarShorter(held, order.count))
    throw refuse.holdsPart(held, order.count);
}
