import { step, tell, WAIT_FOR_IMAGES, waitForCheck } from '../policy/advice.ts';
import type { Advice } from '../policy/advice.ts';
import { MAX_SCAN_BYTES, MAX_SCAN_PIXELS } from '../policy/detail.ts';
import type { Size } from '../policy/detail.ts';
import type { RegionRefusal } from '../policy/region.ts';
import { excerpt } from '../policy/words.ts';
import type { CaptureOrder, Doubt } from './capture.ts';
import { StromError } from './errors.ts';

const BY_HAND = tell`Leave it to the human, who saves it by hand: ${WAIT_FOR_IMAGES}`;
const AGAIN = 'Run the same command again, which opens the address anew.';
const NOT_BY_PAGE =
  "A number that the viewer calls a page may be the printed one, and then is not the image's.";
const NOT_DRAWN = 'The browser did not draw the tab with the viewer for 30 s';
const TRY_LATER =
  'The screen may be locked or asleep. Leave the task open, and run the command again when the human has the tab in view.';

const sized = ({ width, height }: Size): string => `${width} × ${height} px`;

function nothingSaved(code: string, cause: string, hint: Advice): StromError {
  return new StromError(code, `${cause}; nothing was saved.`, hint);
}

type CountedBook = Pick<CaptureOrder, 'recordset' | 'count'>;

const DOUBTS = {
  printed: { what: 'pages, perhaps by their printed numbers', risk: 'it may leave out covers and plates' },
  part: { what: 'images, perhaps only a part of the book', risk: 'it may begin anywhere in the book' },
};

/** No step leads to the counter: not to turn by it, and not to take the count from it. */
function pastCounter({ counts }: Doubt, { recordset, count }: CountedBook): Advice {
  const warning = `Do not go by that counter yourself: ${DOUBTS[counts].risk}.`;
  if (recordset === undefined)
    return tell`${warning} Save for a task, whose book can hold its count of images: ${step('media.save', {}, { task: '<task>', image: '<number>' })}`;
  if (count !== undefined)
    return tell`${warning} The book is recorded with ${String(count)} images. ${BY_HAND}`;
  const record = step('recordset.record', { id: recordset }, { count: '<count>' });
  return tell`${warning} If the archive's description of the book, or the human, says how many images it has, record that and run the command again: ${record}\nElse the human saves the images: ${WAIT_FOR_IMAGES}`;
}

/** Every reason for which a save gives up, in the words that the agent reads. */
export const refuse = {
  running: () =>
    new StromError(
      'save-running',
      'Another save is running in this browser.',
      'Try again when it has ended.',
    ),

  tabHidden: () => nothingSaved('tab-hidden', `${NOT_DRAWN}: it is behind another tab`, TRY_LATER),
  minimised: () => nothingSaved('window-minimised', `${NOT_DRAWN}: its window is minimised`, TRY_LATER),
  covered: () =>
    nothingSaved('not-painted', `${NOT_DRAWN}: its window is covered, or the screen is locked`, TRY_LATER),
  tabClosed: () =>
    nothingSaved(
      'tab-closed',
      'The tab was closed, taken over or disturbed by another extension midway',
      AGAIN,
    ),

  pagedOn: () => nothingSaved('paged-on', 'The viewer has paged on to another image', AGAIN),
  pagedUnnumbered: () =>
    nothingSaved(
      'paged-on',
      'The viewer has been paged under one address, and the page does not say which image it shows',
      tell`If the image has an address of its own, go to that in the tab, see that it shows the image, and save it again. ${BY_HAND}`,
    ),
  pagedBack: () => nothingSaved('paged-back', 'The viewer has paged to another image and back', AGAIN),
  notTurned: () => nothingSaved('not-turned', 'The viewer names this image, but has not turned to it', AGAIN),
  stillNotTurned: (number: string) =>
    nothingSaved(
      'not-turned',
      `This is still the picture that was shown before the page named image ${number}`,
      tell`Turn the viewer until it shows the image, and save it under the address that the tab has then. If it does not turn: ${WAIT_FOR_IMAGES}`,
    ),
  notReached: (number: string) =>
    nothingSaved(
      'not-turned',
      `The viewer was sent to image ${number}, but does not show it`,
      tell`Bring the image on screen yourself, and run the command again with --at the tab's address. In a view of facing pages, switch to single pages first: some leave out a fold-out. If that fails too: ${WAIT_FOR_IMAGES}`,
    ),
  sameImage: (other: string) =>
    nothingSaved(
      'duplicate',
      `This is the same image as ${other}, so the viewer did not turn`,
      'Check the address and the number.',
    ),
  setAside: (number: string) =>
    nothingSaved(
      'set-aside',
      `This very picture was set aside before, as not being image ${number}`,
      'Open the right image and save that, or leave it to the human.',
    ),
  numberConfirmed: (image: string) =>
    nothingSaved(
      'number-confirmed',
      `${image} is filed with a confirmed number, and nothing on this page says that it shows the same image`,
      tell`Read the filed one: ${step('media.view', { image })}. For a sharper part, save with --region.`,
    ),
  /** `at` is the viewer's address, where it can be turned. No advice leads to the offset: a slip would be filed. */
  wrongPosition(
    shown: readonly number[],
    number: string,
    at: string | undefined,
    recordset: string | undefined,
  ) {
    const image = [number, number].join(/^\d+$/.test(number) ? '-' : ',');
    const turn =
      recordset === undefined
        ? `--image ${image}`
        : step('media.save', { recordset, image, at }, { task: '<task>' });
    return nothingSaved(
      'wrong-position',
      `The viewer stands at position ${shown.join(' and ')}, which is not image ${number}`,
      at === undefined
        ? tell`Bring image ${number} on screen, and save it again. ${NOT_BY_PAGE} If you cannot be sure: ${WAIT_FOR_IMAGES}`
        : tell`Have the viewer turned to image ${number}: ${turn}`,
    );
  },
  otherInDoubt: (shown: readonly number[], doubt: Doubt, order: CountedBook & { number: string }) =>
    nothingSaved(
      'wrong-position',
      `The viewer stands at ${shown.join(' and ')} of ${doubt.total} ${DOUBTS[doubt.counts].what}, and nothing shows that this is image ${order.number}`,
      pastCounter(doubt, order),
    ),
  doubtedCounter: (doubt: Doubt, book: CountedBook) =>
    new StromError(
      'counts-pages',
      `The viewer counts ${doubt.total} ${DOUBTS[doubt.counts].what}, so strom cannot tell which image is which.`,
      pastCounter(doubt, book),
    ),
  countsHits: () =>
    nothingSaved(
      'wrong-position',
      'The viewer lists and counts only the hits of a search, and not the images of the book',
      tell`Clear the search in the tab, so that the whole book is listed, and save the image under the address that the tab has then. If you cannot: ${WAIT_FOR_IMAGES}`,
    ),
  holdsPart: (held: number, count: number) =>
    nothingSaved(
      'wrong-position',
      `The viewer holds ${held} images, but the book is recorded with ${count}, so its places may not be the book's numbers`,
      tell`Open the whole book in the tab, and save the image under that address. If the archive gives it only in parts, record each part as a book of its own. Else: ${WAIT_FOR_IMAGES}`,
    ),
  twoPositions: (one: number, other: number) =>
    nothingSaved(
      'wrong-position',
      `The page gives two positions for its image, ${one} and ${other}`,
      tell`Open the image anew in the tab, and save it again. If they still differ: ${WAIT_FOR_IMAGES}`,
    ),
  noSuchImage: (number: string, count: number) =>
    nothingSaved(
      'no-such-image',
      `The viewer lists ${count} images, and none of them is image ${number}`,
      tell`See the list: ${step('media.pages', {}, { recordset: '<book>' })}`,
    ),
  missingImage: (position: number) =>
    nothingSaved(
      'no-such-image',
      `The book keeps a place at position ${position}, but the archive has no image there`,
      tell`Go on with the next image, and note the gap: ${step('task.note', {}, { task: '<task>', text: '"<text>"' })}`,
    ),
  noPageList: () =>
    new StromError(
      'no-page-list',
      "This viewer keeps no list of the book's images that strom can read, or turn to that image.",
      `${NOT_BY_PAGE} Bring each image on screen yourself, and save it under the address that the tab has then: --at <address>`,
    ),

  noScan: () =>
    nothingSaved('no-scan', 'The page showed no scan within 30 s', tell`Check the address. ${BY_HAND}`),
  otherPage: (answer: string) =>
    nothingSaved(
      'no-scan',
      `Asked for this address, the archive ${answer}`,
      tell`Check the address. ${BY_HAND}`,
    ),
  onlyThumbnail: (size: Size) =>
    nothingSaved(
      'only-thumbnail',
      `The page shows only a thumbnail of ${sized(size)}`,
      tell`Open the image in its viewer, and save that address. If this is its viewer, it has stayed empty or strom cannot read it: ${WAIT_FOR_IMAGES}`,
    ),
  placeholder: () =>
    nothingSaved(
      'placeholder',
      'The viewer shows a placeholder instead of the scan',
      tell`Check the address. ${BY_HAND}`,
    ),
  /** `awaited` is the address of a request that has not ended. */
  incomplete: (awaited?: string) =>
    nothingSaved(
      'scan-incomplete',
      `The scan did not arrive whole within 30 s${awaited === undefined ? '' : `, and ${excerpt(awaited)} is still on its way`}`,
      'Try again later.',
    ),
  twoScans: () =>
    nothingSaved(
      'two-scans',
      'The page shows two scans that are equally likely',
      tell`Switch the viewer to a single page, or open the image by itself. In a column of pages, scroll until the image begins at the top. If you cannot: ${WAIT_FOR_IMAGES}`,
    ),
  scrolledBetween: () =>
    nothingSaved('paged-on', 'The viewer is scrolled to between two images, and may be naming either', AGAIN),
  layers: () =>
    nothingSaved(
      'two-scans',
      'The viewer lays several images of one page over each other',
      tell`Hide all but one in the viewer's list of layers (in Mirador: the sidebar, then Layers), and save it again. If you cannot: ${WAIT_FOR_IMAGES}`,
    ),
  unknownViewer: () =>
    nothingSaved(
      'unknown-viewer',
      'strom does not know the viewer on this page',
      tell`If it shows two pages side by side, switch it to a single page and save that address. Else the human saves it by hand: ${WAIT_FOR_IMAGES}`,
    ),
  loginPage: () =>
    nothingSaved(
      'login-page',
      'The archive asks for a login instead of showing the scan',
      'Ask the human to log in to the archive in this browser, then run the command again.',
    ),
  pageInstead: () =>
    nothingSaved(
      'page-instead',
      'The archive sent a web page instead of the image, most likely a login or a check for a human',
      'Ask the human to open the address in this browser, then run the command again.',
    ),
  humanCheck: () =>
    nothingSaved(
      'human-check',
      'The archive shows a check for a human instead of the scan',
      tell`Never pass it yourself. Leave it to the human: ${waitForCheck()}`,
    ),

  /** `status` is absent where the request got no answer. */
  answered(what: 'tile' | 'image', url: string, status: number | undefined) {
    const cause = `The ${what} ${excerpt(url)} ${status === undefined ? 'did not load' : `answered ${status}`}`;
    if (status === 429 || status === 503)
      return nothingSaved('rate-limited', `${cause}: the archive asks for a pause`, 'Try again in an hour.');
    if (status === 401 || status === 403) return nothingSaved(`${what}-refused`, cause, BY_HAND);
    return nothingSaved(`${what}-failed`, cause, 'Try again later.');
  },
  tileExpired: () =>
    nothingSaved(
      'tile-expired',
      "The archive no longer takes the token in this page's tile addresses",
      AGAIN,
    ),
  wrongTile: (column: number, row: number) =>
    nothingSaved(
      'tile-wrong',
      `The tile in column ${column}, row ${row} is damaged or of the wrong size`,
      BY_HAND,
    ),
  unreadable: () => nothingSaved('not-readable', "The browser no longer holds the image's bytes", AGAIN),
  tilesTooSlow: (host: string, gap: string) =>
    nothingSaved(
      'tiles-too-slow',
      `${host} asks for ${gap} between requests, and each tile is one`,
      'Use --detail shown, which asks for nothing.',
    ),
  partlyShown: () =>
    nothingSaved(
      'partly-shown',
      'The viewer has not loaded all of this at the level on screen',
      'Zoom out until it is all in view, or use --detail readable.',
    ),

  tooManyPixels: (size: Size) =>
    nothingSaved(
      'too-large',
      `The scan has ${sized(size)}, and the limit is ${MAX_SCAN_PIXELS / 1e6} megapixels`,
      'Save it with --detail readable, or a part of it with --region.',
    ),
  tooManyBytes: () =>
    nothingSaved('too-large', `The scan is larger than the limit of ${MAX_SCAN_BYTES / 2 ** 20} MB`, BY_HAND),
  badRegion: (why: RegionRefusal) =>
    why.refused === 'bad-region'
      ? nothingSaved(
          'bad-region',
          `The region does not lie within the scan of ${sized(why.size)}`,
          "Give X,Y,W,H in the original's pixels, or per cent: pct:10,20,50,15",
        )
      : nothingSaved(
          'bad-region',
          `The filed image has ${sized(why.countedIn)} and the archive's original ${sized(why.size)}, so these pixels could mean two places`,
          `Give the region in per cent. That place in the filed image is ${why.perCent}`,
        ),
  detailNotPermitted: (host: string, highest: string, wanted: string) =>
    nothingSaved(
      'detail-not-permitted',
      `The permission for ${host} goes up to detail "${highest}"`,
      tell`Save at that detail, or a part with --region. The human raises it with: ${step('allow.archive', { host, way: 'browser', detail: wanted })}`,
    ),
  regionTooLarge: (tiles: number, permitted: number) =>
    nothingSaved(
      'region-too-large',
      `The region takes ${tiles} tiles, and the permitted whole image only ${permitted}`,
      'Choose a smaller region.',
    ),
} satisfies Record<string, (...causes: never[]) => StromError>;
