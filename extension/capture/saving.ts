import type { Captured, CaptureOrder } from '../../protocol/capture.ts';
import type { StromError } from '../../protocol/errors.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { strayPage } from './answers.ts';
import { labelNames, positionOf, readPages, settledScan, turnTo } from './leafing.ts';
import { settle } from './settling.ts';
import type { TabSave } from './tab-save.ts';
import type { TilePace } from './tile-pace.ts';
import { takeTiles } from './tiles.ts';
import { nameOf } from './tab-record.ts';
import type { TabRecord } from './tab-record.ts';
import { takeWhole } from './whole.ts';
import type { ShownScan } from './scan-history.ts';

function pagedFrom({ history }: TabRecord, showing: ShownScan | undefined): StromError {
  const { current } = history;
  const back = current !== showing && current?.left === false && current.picture.key === showing?.picture.key;
  return back ? refuse.pagedBack() : refuse.pagedOn();
}

function checkPosition(order: CaptureOrder, position: number | undefined, label = ''): void {
  if (position === undefined || labelNames(label, order.number)) return;
  // Folio 9r is not the ninth image of a book whose viewer calls that one 5r.
  const otherFolio = /[a-z]/.test(order.number) && /\d[a-z]{1,2}\b/i.test(label);
  if (position === order.position && !otherFolio) return;
  throw refuse.wrongPosition(position, order.number, order.recordset);
}

/** The scan that the tab shows under the ordered address. */
async function scanAt(save: TabSave, order: CaptureOrder): Promise<ShownScan> {
  const { tab } = save;
  const name = nameOf(order.url);
  const { first, current } = tab.history;
  // We turned away from this address ourselves, and a book is never reloaded.
  if (tab.turnedByUs && first !== current && first?.addresses.has(name) && first.position !== undefined) {
    checkPosition(order, first.position);
    const again = await turnTo(save, first.position);
    checkPosition(order, again.position, tab.stated?.place.label);
    return again;
  }
  const showing = await settle(save, (still) => {
    const { history } = tab;
    const settled = settledScan(tab);
    if (settled?.addresses.has(name)) return settled;
    const own = history.current?.addresses.has(name) === true;
    const awaited = history.isAt(name) && history.expectsScan;
    if (history.current && (own ? history.current.left : !awaited) && (settled ?? still))
      throw pagedFrom(tab, history.first);
    if (
      still &&
      tab.choice.kind === 'scan' &&
      !(own && history.current?.position === tab.stated?.place.position)
    )
      throw refuse.notTurned();
    return undefined;
  });
  checkPosition(order, showing.position, tab.stated?.place.label);
  return showing;
}

async function scanInBook(save: TabSave, order: CaptureOrder): Promise<ShownScan> {
  const { labels } = await readPages(save);
  rememberBook(save.tab, order.book);
  return turnTo(save, positionOf(order, labels));
}

export function rememberBook({ books, stated }: TabRecord, book: string | undefined): void {
  if (book !== undefined && stated) books.set(book, stated.place.book);
}

/** Saves one image from the save's tab: its bytes go to the command, and what they are is returned. */
export async function saveImage(save: TabSave, order: CaptureOrder, pace: TilePace): Promise<Captured> {
  const { tab } = save;
  await tab.refresh();
  const showing = await (order.turn ? scanInBook(save, order) : scanAt(save, order));
  const { picture } = showing;
  const pageUrl = tab.url;
  const stillShown = (): void => {
    if (tab.gone) throw refuse.tabClosed();
    if (tab.history.current !== showing || showing.left || showing.picture !== picture)
      throw pagedFrom(tab, showing);
  };

  // Tiles, or a page that says where it stands in a book, are a viewer however the archive answered.
  const stray = picture.kind === 'whole' && !tab.stated && tab.pageRequest && strayPage(tab.pageRequest);
  if (stray) throw stray;

  // The address may have redirected to another site.
  await save.judge([pageUrl]);
  const taking =
    picture.kind === 'tiled'
      ? takeTiles({ save, order, picture, pace, stillShown })
      : takeWhole(save, picture).then((imageUrl) => ({ imageUrl }));
  const taken = await taking.catch(async (error: unknown) => {
    // A viewer that has moved on fails in many ways, and that is the cause to name.
    await tab.refresh();
    stillShown();
    throw error;
  });
  await save.untilPainted();
  await tab.refresh();
  stillShown();
  if (tab.choice.picture?.key !== picture.key) throw refuse.pagedOn();
  rememberBook(tab, order.book);
  return {
    tabId: tab.id,
    pageUrl,
    viewer: picture.viewer,
    positioned: showing.position !== undefined,
    ...taken,
  };
}
