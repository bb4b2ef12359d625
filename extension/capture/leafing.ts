import { positionInAddress } from '../../policy/address-forms.ts';
import { imageNumber } from '../../policy/image-number.ts';
import type { BookPages, CaptureOrder, Doubt } from '../../protocol/capture.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import type { Leap } from './probe/controls/control.ts';
import type { PagePicture } from './probe/reports.ts';
import { isSettled, settle } from './settling.ts';
import { doubtedTotal, maySameBook } from './standing.ts';
import type { Standing } from './standing.ts';
import type { TabSave } from './tab-save.ts';
import { nameOf } from './tab-record.ts';
import type { Frame, TabRecord } from './tab-record.ts';
import type { ShownScan } from './scan-history.ts';
import { checkWholeBook, partInDoubt } from './whole-book.ts';
import type { Order } from './whole-book.ts';

/** One of the pictures of a scan that is shown. A spread has two. */
export interface Leaf {
  scan: ShownScan;
  picture: PagePicture;
  position: number | undefined;
  /** The position may be the number that is printed on the page. */
  mayBeLabel: boolean;
  label: string;
}

/** Whether a label such as "fol. 9a" ends in this number. */
export function labelNames(label: string, number: string): boolean {
  return imageNumber(/\d+[a-z]{1,2}$/i.exec(label.trim())?.[0] ?? '') === number;
}

/** The leaves on screen, if picture and position agree and nothing is about to replace them. */
export function settledLeaves(tab: TabRecord): [Leaf, ...Leaf[]] | undefined {
  const { choice, stated, followed } = tab;
  const { current: scan } = tab.history;
  if (choice.kind !== 'scan' || !scan || scan.left || stated?.dissent !== undefined) return undefined;
  if (scan.picture.key !== choice.picture.key || scan.position !== followed?.position || !isSettled(tab))
    return undefined;
  const leafOf = (picture: PagePicture): Leaf => {
    const place = picture.place ?? stated;
    const mayBeLabel = stated?.mayBeLabel === true;
    return { scan, picture, position: place?.position, mayBeLabel, label: place?.label ?? '' };
  };
  return [leafOf(choice.picture), ...choice.leaves.slice(1).map(leafOf)];
}

export function checkAgreement({ stated }: TabRecord): void {
  if (stated?.dissent !== undefined) throw refuse.twoPositions(stated.position, stated.dissent);
}

/** What else the viewer's counter may count, unless something vouches that it counts the book's images. */
export function doubtOf(tab: TabRecord, order: Order): Doubt | undefined {
  const { stated, choice, statements, history, url } = tab;
  const addressed = history.current?.addresses.has(nameOf(url)) ? positionInAddress(url) : undefined;
  if (stated && stated.position === addressed) return undefined;
  const [pages, held] = [doubtedTotal(stated, choice, statements), partInDoubt(tab, order)];
  if (pages !== undefined) return { counts: 'printed', total: pages };
  return held === undefined ? undefined : { counts: 'part', total: held };
}

/** We never pick a picture by a number that is in doubt. */
export function checkCounter(tab: TabRecord, order: CaptureOrder): void {
  const doubt = doubtOf(tab, order);
  if (doubt) throw refuse.doubtedCounter(doubt, order);
}

/** Where the viewer stands, if its book has no image there. */
export function gapShown({ choice: { picture } }: TabRecord): number | undefined {
  return picture?.isMissing ? picture.place?.position : undefined;
}

/** Where the viewer stands, for its list to be read. */
function untilStated(save: TabSave): Promise<Standing> {
  const { tab } = save;
  return settle(save, (still) => {
    if (!still && !isSettled(tab)) return undefined;
    if (!tab.stated && tab.choice.kind === 'scan') throw refuse.noPageList();
    return tab.stated;
  });
}

/** The same, for an image to be picked. The controls may come after the picture, so only a page at rest lacks them. */
function untilPositioned(save: TabSave, order: CaptureOrder): Promise<Standing> {
  const { tab } = save;
  return settle(save, (still) => {
    if (still || isSettled(tab)) checkWholeBook(tab, order);
    const sure = doubtOf(tab, order) ? undefined : tab.stated;
    // A book may be turned away from an image that does not show.
    if (!still) return isSettled(tab) ? sure : undefined;
    checkCounter(tab, order);
    if (!sure && tab.choice.kind === 'scan') throw refuse.noPageList();
    return sure;
  });
}

async function labelsOf(tab: TabRecord, { book }: Standing): Promise<string[]> {
  for (const frame of tab.speaking) {
    const labels = await tab.ask(frame, 'labels', book);
    if (labels.length > 0) return labels;
  }
  throw refuse.noPageList();
}

/** The viewer's list of the book's images. It is read from the page, at no request. */
export async function readPages(save: TabSave, order: Pick<CaptureOrder, 'count'>): Promise<BookPages> {
  const { tab } = save;
  const stated = await untilStated(save);
  checkWholeBook(tab, order);
  const labels = await labelsOf(tab, stated);
  const doubt = doubtOf(tab, order);
  return { viewer: tab.choice.picture?.viewer ?? 'page', position: stated.position, labels, doubt };
}

/** Where the ordered image stands in the book. A number with letters is found by its label. */
export async function positionOf(save: TabSave, order: CaptureOrder): Promise<number> {
  const { number, position } = order;
  const stated = await untilPositioned(save, order);
  const labels = /^\d+$/.test(number) ? undefined : await labelsOf(save.tab, stated);
  const named = labels?.flatMap((label, at) => (labelNames(label, number) ? at + 1 : [])) ?? [position];
  const [found = 0] = named;
  if (named.length === 1 && found >= 1 && found <= (stated.count ?? Infinity)) return found;
  // A list that is shorter than the recorded book cannot say what the book lacks.
  if (stated.count === undefined || stated.count < (order.count ?? 0)) throw refuse.noPageList();
  throw refuse.noSuchImage(number, stated.count);
}

function positionsShown({ choice, stated }: TabRecord): number[] {
  const own = choice.kind === 'scan' ? choice.leaves.flatMap(({ place }) => place?.position ?? []) : [];
  return own.length > 0 || !stated ? own : [stated.position];
}

interface FoundWay {
  frame: Frame;
  leap: Leap;
  way: number;
}

/** The first way to that position that asks the archive for nothing which it forbids. */
export async function wayTo(save: TabSave, to: number): Promise<FoundWay | undefined> {
  const { tab } = save;
  if (!tab.stated) return undefined;
  const leap = { book: tab.stated.book, count: tab.stated.count, from: positionsShown(tab), to };
  for (const frame of tab.speaking) {
    for (const [way, address] of (await tab.ask(frame, 'ways', leap)).entries())
      if (address === null || (await save.allows(address))) return { frame, leap, way };
  }
  return undefined;
}

/** A viewer that is between two pictures has no way for that moment, so it is asked again once it is at rest. */
async function awaitWayTo(
  save: TabSave,
  to: number,
  book: string | undefined,
): Promise<FoundWay | undefined> {
  const look = async (): Promise<FoundWay | undefined> =>
    maySameBook(save.tab.stated?.book, book) ? wayTo(save, to) : undefined;
  return (await look()) ?? settle(save, (still) => still || undefined).then(look);
}

/** Turns the viewer, paced and counted as an open, and waits for the leaf at that position. */
export async function turnTo(save: TabSave, order: CaptureOrder, position: number): Promise<Leaf> {
  const { tab } = save;
  const book = tab.stated?.book;
  checkCounter(tab, order);
  const mustTurn = !positionsShown(tab).includes(position);
  try {
    if (mustTurn) {
      if (!(await awaitWayTo(save, position, book))) throw refuse.noPageList();
      await save.advance('turning');
      await save.awaitTurn();
      await save.advance('waiting');
      // The page has had time to change.
      const found = await awaitWayTo(save, position, book);
      if (!found) throw refuse.pagedOn();
      tab.turnedByUs = 'now';
      tab.history.input();
      await tab.ask(found.frame, 'turn', found.leap, found.way);
    }
    const reached = await settle(save, (still) => {
      const leaf = settledLeaves(tab)?.find((each) => each.position === position);
      // What vouched for the counter must do so here too: a plate with no number may lie between.
      if (leaf && maySameBook(tab.stated?.book, book) && !doubtOf(tab, order)) return leaf;
      if (still && gapShown(tab) === position) throw refuse.missingImage(position);
      if (!still || tab.choice.kind !== 'scan') return undefined;
      checkAgreement(tab);
      checkCounter(tab, order);
      throw tab.stated ? refuse.notReached(order.number) : refuse.noPageList();
    });
    if (mustTurn) tab.history.turnedTo = reached.scan;
    return reached;
  } finally {
    if (tab.turnedByUs) tab.turnedByUs = 'earlier';
  }
}
