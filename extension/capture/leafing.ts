import { imageNumber } from '../../policy/image-number.ts';
import type { BookPages, CaptureOrder } from '../../protocol/capture.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import type { Leap } from './probe/controls/control.ts';
import type { PagePicture } from './probe/reports.ts';
import { isSettled, settle } from './settling.ts';
import { maySameBook } from './standing.ts';
import type { Standing } from './standing.ts';
import type { TabSave } from './tab-save.ts';
import type { Frame, TabRecord } from './tab-record.ts';
import type { ShownScan } from './scan-history.ts';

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

/** Where the viewer stands, if its book has no image there. */
export function gapShown({ choice: { picture } }: TabRecord): number | undefined {
  return picture?.isMissing ? picture.place?.position : undefined;
}

function untilStated(save: TabSave): Promise<Standing> {
  const { tab } = save;
  return settle(save, (still) => {
    // A book may be turned away from an image that does not show.
    if (!still && !isSettled(tab)) return undefined;
    if (!tab.stated && tab.choice.kind === 'scan') throw refuse.noPageList();
    return tab.stated;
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
export async function readPages(save: TabSave): Promise<BookPages> {
  const { tab } = save;
  const stated = await untilStated(save);
  const labels = await labelsOf(tab, stated);
  return { viewer: tab.choice.picture?.viewer ?? 'page', position: stated.position, labels };
}

/** Where the ordered image stands in the book. A number with letters is found by its label. */
export async function positionOf(save: TabSave, { number, position }: CaptureOrder): Promise<number> {
  const stated = await untilStated(save);
  const labels = /^\d+$/.test(number) ? undefined : await labelsOf(save.tab, stated);
  const named = labels?.flatMap((label, at) => (labelNames(label, number) ? at + 1 : [])) ?? [position];
  const [found = 0] = named;
  if (named.length === 1 && found >= 1 && found <= (stated.count ?? Infinity)) return found;
  throw stated.count === undefined ? refuse.noPageList() : refuse.noSuchImage(number, stated.count);
}

function positionsShown({ choice, stated }: TabRecord): number[] {
  const own = choice.kind === 'scan' ? choice.leaves.flatMap(({ place }) => place?.position ?? []) : [];
  return own.length > 0 || !stated ? own : [stated.position];
}

/** The first way to that position that asks the archive for nothing which it forbids. */
export async function wayTo(
  save: TabSave,
  to: number,
): Promise<{ frame: Frame; leap: Leap; way: number } | undefined> {
  const { tab } = save;
  if (!tab.stated) return undefined;
  const leap = { book: tab.stated.book, count: tab.stated.count, from: positionsShown(tab), to };
  for (const frame of tab.speaking) {
    for (const [way, address] of (await tab.ask(frame, 'ways', leap)).entries())
      if (address === null || (await save.allows(address))) return { frame, leap, way };
  }
  return undefined;
}

/** Turns the viewer, paced and counted as an open, and waits for the leaf at that position. */
export async function turnTo(save: TabSave, position: number): Promise<Leaf> {
  const { tab } = save;
  const book = tab.stated?.book;
  try {
    if (!positionsShown(tab).includes(position)) {
      if (!(await wayTo(save, position))) throw refuse.noPageList();
      await save.advance('turning');
      await save.awaitTurn();
      await save.advance('waiting');
      // The page has had time to change.
      const found = maySameBook(tab.stated?.book, book) ? await wayTo(save, position) : undefined;
      if (!found) throw refuse.pagedOn();
      tab.turnedByUs = 'now';
      tab.history.input();
      await tab.ask(found.frame, 'turn', found.leap, found.way);
    }
    return await settle(save, (still) => {
      const leaf = settledLeaves(tab)?.find((each) => each.position === position);
      if (leaf && maySameBook(tab.stated?.book, book)) return leaf;
      if (still && gapShown(tab) === position) throw refuse.missingImage(position);
      if (!still || tab.choice.kind !== 'scan') return undefined;
      checkAgreement(tab);
      throw tab.stated ? refuse.notTurned() : refuse.noPageList();
    });
  } finally {
    if (tab.turnedByUs) tab.turnedByUs = 'earlier';
  }
}
