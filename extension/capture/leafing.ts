import { imageNumber } from '../../policy/image-number.ts';
import type { BookPages, CaptureOrder } from '../../protocol/capture.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { isSettled, settle } from './settling.ts';
import type { TabSave } from './tab-save.ts';
import type { TabRecord } from './tab-record.ts';
import type { ShownScan } from './scan-history.ts';

/** Whether a label such as "fol. 9a" ends in this number. */
export function labelNames(label: string, number: string): boolean {
  return imageNumber(/\d+[a-z]{1,2}$/i.exec(label.trim())?.[0] ?? '') === number;
}

/** The current scan, if picture and position agree and nothing is about to replace it. */
export function settledScan(tab: TabRecord): ShownScan | undefined {
  const { current } = tab.history;
  const agrees =
    current?.picture.key === tab.choice.picture?.key && current?.position === tab.stated?.place.position;
  return current && !current.left && agrees && isSettled(tab) ? current : undefined;
}

/** The viewer's list of the book's images. It is read from the page, at no request. */
export async function readPages(save: TabSave): Promise<BookPages> {
  const { tab } = save;
  const { place, frame } = await settle(save, (still) => {
    // A book may be turned away from an image that does not show.
    if (!still && !isSettled(tab)) return undefined;
    if (!tab.stated && tab.choice.kind === 'scan') throw refuse.noPageList();
    return tab.stated;
  });
  const labels = await tab.ask(frame, 'labels', place.book);
  if (labels.length === 0) throw refuse.noPageList();
  return { viewer: tab.choice.picture?.viewer ?? 'page', position: place.position, labels };
}

/** Where an image stands in the list. A number with letters is found by its label. */
export function positionOf({ number, position }: CaptureOrder, labels: readonly string[]): number {
  const plain = /^\d+$/.test(number);
  const named = plain ? [position] : labels.flatMap((label, at) => (labelNames(label, number) ? at + 1 : []));
  const [found = 0] = named;
  if (named.length !== 1 || found < 1 || found > labels.length)
    throw refuse.noSuchImage(number, labels.length);
  return found;
}

/** Turns the viewer, paced and counted as an open, and waits for the scan at that position. */
export async function turnTo(save: TabSave, position: number): Promise<ShownScan> {
  const { tab } = save;
  const book = tab.stated?.place.book;
  try {
    if (tab.stated?.place.position !== position) {
      await save.advance('turning');
      await save.awaitTurn();
      await save.advance('waiting');
      const { stated } = tab;
      if (!stated || stated.place.book !== book) throw refuse.pagedOn();
      tab.turnedByUs = 'now';
      tab.history.input();
      await tab.ask(stated.frame, 'turn', book, position);
    }
    return await settle(save, (still) => {
      const showing = settledScan(tab);
      if (showing?.position === position && tab.stated?.place.book === book) return showing;
      if (still && tab.choice.kind === 'scan') throw refuse.notTurned();
      return undefined;
    });
  } finally {
    if (tab.turnedByUs) tab.turnedByUs = 'earlier';
  }
}
