import { positionInAddress } from '../../policy/address-forms.ts';
import type { CaptureOrder } from '../../protocol/capture.ts';
import type { StromError } from '../../protocol/errors.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { addressHint } from './address-hint.ts';
import {
  checkAgreement,
  checkCounter,
  doubtOf,
  gapShown,
  labelNames,
  settledLeaves,
  turnTo,
  wayTo,
} from './leafing.ts';
import type { Leaf } from './leafing.ts';
import type { Statement } from './probe/reports.ts';
import type { ShownScan } from './scan-history.ts';
import { settle } from './settling.ts';
import { hintAgainst, maySameBook } from './standing.ts';
import { nameOf } from './tab-record.ts';
import type { TabRecord } from './tab-record.ts';
import type { TabSave } from './tab-save.ts';
import { notTurned } from './unturned.ts';
import { checkWholeBook } from './whole-book.ts';

export function pagedFrom({ history, stated }: TabRecord, showing: ShownScan | undefined): StromError {
  const { current } = history;
  const back = current !== showing && current?.left === false && current.picture.key === showing?.picture.key;
  return back ? refuse.pagedBack() : stated ? refuse.pagedOn() : refuse.pagedUnnumbered();
}

function isOrdered({ position, label }: Leaf, order: CaptureOrder): boolean {
  // Folio 9r is not the ninth image of a book whose viewer calls that one 5r.
  const isFolio = /[a-z]/.test(order.number) && /\d[a-z]{1,2}\b/i.test(label);
  return isFolio ? labelNames(label, order.number) : position === order.position;
}

async function wrongPosition(save: TabSave, order: CaptureOrder, shown: number[]): Promise<StromError> {
  const { stated } = save.tab;
  const doubt = doubtOf(save.tab, order);
  if (doubt) return refuse.otherInDoubt(shown, doubt, order);
  const canTurn = order.position <= (stated?.count ?? Infinity) && (await wayTo(save, order.position));
  const at = canTurn ? order.url : undefined;
  return refuse.wrongPosition(shown, order.number, at, order.recordset);
}

/** What the tab shows under the ordered address, once that is beyond doubt. A number is a place with no image. */
function leavesAt(save: TabSave, order: CaptureOrder): Promise<[Leaf, ...Leaf[]] | number> {
  const { tab } = save;
  const name = nameOf(order.url);
  return settle(save, (still) => {
    const { history, stated } = tab;
    const { first, current } = history;
    const leaves = settledLeaves(tab);
    if (leaves ?? still) checkWholeBook(tab, order);
    const own = current?.addresses.has(name) === true;
    if (leaves && own) return leaves;
    if (still) checkAgreement(tab);
    if (still && gapShown(tab) !== undefined) return gapShown(tab);
    const awaited = history.isAt(name) && history.expectsScan;
    // One address may serve a whole book, and then the position alone tells its images apart.
    const inSameBook = !history.openedBy.has(name) || maySameBook(stated?.book, history.firstBook);
    if (leaves && stated && history.isAt(name) && inSameBook && (still || !awaited)) {
      if (leaves.some((leaf) => isOrdered(leaf, order)) || first?.position !== order.position) return leaves;
    }
    if (current && (own ? current.left : !awaited) && (leaves ?? still)) {
      // With the book's count, a list may tell which image this is.
      if (!stated) checkCounter(tab, order);
      throw pagedFrom(tab, first);
    }
    if (still && tab.choice.kind === 'scan' && !(own && current.position === tab.followed?.position))
      throw notTurned(tab, order);
    return undefined;
  });
}

/** What may count the book where a counter is in doubt: the picture's address, and what counts more than it. */
function widerHints({ statements, stated }: TabRecord, address: string): Statement[] {
  return [...statements.filter(({ count = 0 }) => count > (stated?.count ?? 0)), ...addressHint(address)];
}

/** The ordered image among what the tab shows under its address. Any other position refuses it. */
export async function leafAt(save: TabSave, order: CaptureOrder): Promise<Leaf> {
  const { tab } = save;
  const { first, current } = tab.history;
  // We turned away from this address ourselves, and a book is never reloaded.
  const isTurnedAway = tab.turnedByUs && first !== current && first?.addresses.has(nameOf(order.url));
  if (isTurnedAway && first?.position === order.position) await turnTo(save, order, order.position);
  const leaves = (isTurnedAway && settledLeaves(tab)) || (await leavesAt(save, order));
  if (typeof leaves === 'number')
    throw leaves === order.position
      ? refuse.missingImage(leaves)
      : await wrongPosition(save, order, [leaves]);

  const ordered = leaves.find((leaf) => isOrdered(leaf, order));
  const isOwn = leaves[0].scan.addresses.has(nameOf(order.url));
  const addressed = isOwn ? positionInAddress(order.url) : undefined;
  // What may be a printed number does not outweigh an address that is known to name the position.
  const overruled = ordered?.mayBeLabel && addressed !== undefined && addressed !== ordered.position;
  if (overruled) throw refuse.twoPositions(addressed, order.position);
  const against =
    ordered?.position !== undefined &&
    doubtOf(tab, order) &&
    hintAgainst(order.position, widerHints(tab, isOwn ? order.url : ''));
  if (against) throw refuse.twoPositions(order.position, against);
  if (ordered) return ordered;
  const shown = leaves.flatMap(({ position }) => position ?? []);
  if (shown.length === 0) {
    // A page may correct the address that it was asked for, or drop its number.
    const hint = addressHint(...tab.speaking.map(({ view }) => view.address), order.url);
    const named = addressed ?? hintAgainst(order.position, [...tab.statements, ...hint]);
    if (named === undefined || named === order.position) return leaves[0];
    shown.push(named);
  }
  throw await wrongPosition(save, order, shown);
}
