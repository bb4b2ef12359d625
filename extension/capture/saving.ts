import type { Captured, CaptureOrder } from '../../protocol/capture.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { failureOf, strayPage } from './answers.ts';
import { checkAgreement, doubtOf, positionOf, turnTo } from './leafing.ts';
import type { Leaf } from './leafing.ts';
import { leafAt, pagedFrom } from './ordered-leaf.ts';
import type { TabSave } from './tab-save.ts';
import type { TilePace } from './tile-pace.ts';
import { takeTiles } from './tiles.ts';
import { nameOf } from './tab-record.ts';
import type { TabRecord } from './tab-record.ts';
import { checkTurned } from './unturned.ts';
import { takeWhole } from './whole.ts';

async function leafInBook(save: TabSave, order: CaptureOrder): Promise<Leaf> {
  const position = await positionOf(save, order);
  rememberBook(save.tab, order.book);
  return turnTo(save, order, position);
}

export function rememberBook({ books, stated }: TabRecord, book: string | undefined): void {
  if (book !== undefined && stated) books.set(book, stated.book);
}

function isOnScreen({ choice }: TabRecord, { picture }: Leaf): boolean {
  const leaves = choice.kind === 'scan' ? choice.leaves : [choice.picture];
  return leaves.some((each) => each?.key === picture.key && each.place?.position === picture.place?.position);
}

/** Scrolled to between two images, one viewer names the first in view, and another the larger. */
function isBetweenTwo({ history }: TabRecord, { scan, picture }: Leaf): boolean {
  return picture.followsAnother && !picture.place && scan !== history.first && scan !== history.turnedTo;
}

/** Saves one image from the save's tab: its bytes go to the command, and what they are is returned. */
export async function saveImage(save: TabSave, order: CaptureOrder, pace: TilePace): Promise<Captured> {
  const { tab } = save;
  await tab.refresh();
  const leaf = await (order.turn ? leafInBook(save, order) : leafAt(save, order));
  checkTurned(leaf, order);
  if (isBetweenTwo(tab, leaf)) throw refuse.scrolledBetween();
  const { scan, picture } = leaf;
  const { picture: first } = scan;
  const stillShown = (): void => {
    if (tab.gone) throw refuse.tabClosed();
    // Its neighbours may come and go.
    const isAmongOthers =
      tab.choice.kind === 'scan' && (tab.choice.leaves.length > 1 || picture.key !== first.key);
    if (isAmongOthers && isOnScreen(tab, leaf)) return;
    if (tab.history.current !== scan || scan.left || scan.picture !== first) throw pagedFrom(tab, scan);
  };

  // Tiles, or a page that says where it stands in a book, are a viewer however the archive answered.
  const stray = picture.kind === 'whole' && !tab.stated && tab.pageRequest && strayPage(tab.pageRequest);
  if (stray) throw stray;

  // Of a spread whose other leaf has failed, the page's number may name that one.
  const failed = picture.hasFacingPlace && !picture.place && tab.requests.failedNeighbourOf(picture.key);
  if (failed) throw await failureOf(save, failed, 'image');

  // The address may have redirected to another site. One that the page gave itself was never asked for.
  const { url, loadedUrl } = tab;
  await save.judge([loadedUrl]);
  const pageUrl = (await save.allows(url)) ? url : loadedUrl;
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
  // A busy page tells of a facing leaf only some time after it has come.
  if (tab.choice.kind === 'two-scans' && !picture.place) throw refuse.twoScans();
  stillShown();
  checkAgreement(tab);
  if (!isOnScreen(tab, leaf)) throw pagedFrom(tab, scan);
  rememberBook(tab, order.book);
  return {
    tabId: tab.id,
    pageUrl,
    viewer: picture.viewer,
    positioned: leaf.position !== undefined && !leaf.mayBeLabel && !doubtOf(tab, order),
    pagedAway: !scan.addresses.has(nameOf(order.url)),
    ...taken,
  };
}
