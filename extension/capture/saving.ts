import type { Captured, CaptureOrder } from '../../protocol/capture.ts';
import type { StromError } from '../../protocol/errors.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { strayPage } from './answers.ts';
import { labelNames, positionOf, readPages, settledShowing, turnTo } from './leafing.ts';
import { settle } from './settling.ts';
import type { Sitting } from './sitting.ts';
import type { TilePace } from './tile-pace.ts';
import { takeTiles } from './tiles.ts';
import { nameOf } from './watched-tab.ts';
import type { WatchedTab } from './watched-tab.ts';
import { takeWhole } from './whole.ts';
import type { Showing } from './witness.ts';

function pagedFrom({ witness }: WatchedTab, showing: Showing | undefined): StromError {
  const { current } = witness;
  const back = current !== showing && current?.left === false && current.sight.key === showing?.sight.key;
  return back ? refuse.pagedBack() : refuse.pagedOn();
}

function checkPosition(order: CaptureOrder, position: number | undefined, label = ''): void {
  if (position === undefined || labelNames(label, order.number)) return;
  // Folio 9r is not the ninth image of a book whose viewer calls that one 5r.
  const otherFolio = /[a-z]/.test(order.number) && /\d[a-z]{1,2}\b/i.test(label);
  if (position === order.position && !otherFolio) return;
  throw refuse.wrongPosition(position, order.number, order.offsetCommand);
}

/** The scan that the tab shows under the ordered address. */
async function scanAt(sitting: Sitting, order: CaptureOrder): Promise<Showing> {
  const { tab } = sitting;
  const name = nameOf(order.url);
  const { first, current } = tab.witness;
  // We turned away from this address ourselves, and a book is never reloaded.
  if (tab.turnedByUs && first !== current && first?.addresses.has(name) && first.position !== undefined) {
    checkPosition(order, first.position);
    const again = await turnTo(sitting, first.position);
    checkPosition(order, again.position, tab.stated?.place.label);
    return again;
  }
  const showing = await settle(sitting, (still) => {
    const { witness } = tab;
    const settled = settledShowing(tab);
    if (settled?.addresses.has(name)) return settled;
    const own = witness.current?.addresses.has(name) === true;
    const awaited = witness.isAt(name) && witness.expectsScan;
    if (witness.current && (own ? witness.current.left : !awaited) && (settled ?? still))
      throw pagedFrom(tab, witness.first);
    if (
      still &&
      tab.choice.kind === 'scan' &&
      !(own && witness.current?.position === tab.stated?.place.position)
    )
      throw refuse.notTurned();
    return undefined;
  });
  checkPosition(order, showing.position, tab.stated?.place.label);
  return showing;
}

async function scanInBook(sitting: Sitting, order: CaptureOrder): Promise<Showing> {
  const { labels } = await readPages(sitting);
  rememberBook(sitting.tab, order.book);
  return turnTo(sitting, positionOf(order, labels));
}

export function rememberBook({ books, stated }: WatchedTab, book: string | undefined): void {
  if (book !== undefined && stated) books.set(book, stated.place.book);
}

/** Saves one image from the sitting's tab: its bytes go to the command, and what they are is returned. */
export async function save(sitting: Sitting, order: CaptureOrder, pace: TilePace): Promise<Captured> {
  const { tab } = sitting;
  await tab.refresh();
  const showing = await (order.turn ? scanInBook(sitting, order) : scanAt(sitting, order));
  const { sight } = showing;
  const pageUrl = tab.url;
  const stillShown = (): void => {
    if (tab.gone) throw refuse.tabClosed();
    if (tab.witness.current !== showing || showing.left || showing.sight !== sight)
      throw pagedFrom(tab, showing);
  };

  // Tiles, or a page that says where it stands in a book, are a viewer however the archive answered.
  const stray = sight.kind === 'whole' && !tab.stated && tab.pageRequest && strayPage(tab.pageRequest);
  if (stray) throw stray;

  // The address may have redirected to another site.
  await sitting.judge([pageUrl]);
  const taking =
    sight.kind === 'tiled'
      ? takeTiles({ sitting, order, sight, pace, stillShown })
      : takeWhole(sitting, sight).then((imageUrl) => ({ imageUrl }));
  const taken = await taking.catch(async (error: unknown) => {
    // A viewer that has moved on fails in many ways, and that is the cause to name.
    await tab.refresh();
    stillShown();
    throw error;
  });
  await sitting.look();
  await tab.refresh();
  stillShown();
  if (tab.choice.sight?.key !== sight.key) throw refuse.pagedOn();
  rememberBook(tab, order.book);
  return { tabId: tab.id, pageUrl, viewer: sight.viewer, ...taken };
}
