import type { CaptureOrder } from '../../protocol/capture.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { isFarShorter } from './standing.ts';
import type { TabRecord } from './tab-record.ts';

type Order = Pick<CaptureOrder, 'count'> & Partial<Pick<CaptureOrder, 'number' | 'position'>>;

/** A viewer may hold only the hits of a search, or one article's PDF, and count those from 1. */
export function checkWholeBook({ statements, choice }: TabRecord, { count, number, position }: Order): void {
  const own = choice.picture?.place;
  const held = own ?? statements.find((each) => each.countsHits && each.count !== count);
  if (held?.count === undefined || statements.some((each) => (each.count ?? 0) > (held.count ?? 0))) return;
  if (!own) throw refuse.countsHits();
  // An offset that counts back says where in the book the part begins.
  const isPlaced = position !== undefined && position < Number(number);
  if (count !== undefined && isFarShorter(held.count, count) && !isPlaced)
    throw refuse.holdsPart(held.count, count);
}
