import type { BookOrder, CaptureOrder } from '../../protocol/capture.ts';
import { STOPPED } from '../../policy/stop.ts';
import { errorOf, StromError } from '../../protocol/errors.ts';
import type { Handlers } from '../../protocol/rpc.ts';
import type { SAVE_METHODS } from '../../protocol/save-methods.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import type { WorkerParts } from '../guard/worker-parts.ts';
import { Arriving, downloadIn } from './download.ts';
import { tabFor } from './find-tab.ts';
import { readPages } from './leafing.ts';
import { paintCalls } from './paint-call.ts';
import { Painting } from './paint.ts';
import { ProgressReports } from './progress.ts';
import { rememberBook, saveImage } from './saving.ts';
import { TabSave } from './tab-save.ts';
import { TilePace } from './tile-pace.ts';
import { recordTabs } from './recording.ts';

/** After these, the page as it stands will never give the scan. */
const NEEDS_RELOAD = [
  ...['paged-on', 'paged-back', 'not-turned', 'not-readable', 'login-page', 'no-scan'],
  ...['image-failed', 'page-instead', 'needs-permission', 'tile-expired'],
];
/** A tile can be asked for again by itself after these, but not a page or a whole image. */
const RESTS = ['resting', 'rate-limited'];

function needsReload({ tab }: TabSave, { code }: StromError): boolean {
  return NEEDS_RELOAD.includes(code) || (RESTS.includes(code) && tab.choice.picture?.kind !== 'tiled');
}

export function startCapture(parts: WorkerParts): Handlers<typeof SAVE_METHODS> {
  const { debugging, guard, link } = parts;
  const tabs = recordTabs(parts);
  const pace = new TilePace();
  const arriving = new Arriving();
  let running = false;
  paintCalls.listen();
  // A worker that was stopped may have left a tab being painted.
  void guard.ready.then(() => guard.agentTabs().map((tabId) => new Painting(debugging, tabId).stop()));

  async function inTab<Result>(
    order: BookOrder & Partial<Pick<CaptureOrder, 'recordset' | 'number'>>,
    sought: 'image' | 'book',
    work: (save: TabSave) => Promise<Result>,
  ): Promise<Result> {
    if (running) throw refuse.running();
    running = true;
    const reports = new ProgressReports(link);
    const image = [order.recordset, order.number].filter(Boolean).join(':');
    const endInLog = guard.logGroups.beginSave(order.url, image === '' ? null : image);
    const endWatch = guard.onChange.add(() => guard.rulebook().stopped && reports.cancel(errorOf(STOPPED)));
    let save: TabSave | undefined;
    try {
      await guard.ready;
      const began = performance.now();
      await reports.advance('opening');
      const tab = await tabFor(guard, tabs, { ...order, sought, cancelled: reports.cancelled });
      guard.logGroups.saveUses(tab.id);
      tab.expectBookOf(order.count);
      save = new TabSave(parts, tab, order, began, reports);
      await reports.advance('waiting');
      return await work(save);
    } catch (error) {
      if (guard.rulebook().stopped) {
        // The viewer does not ask again for what the Stop has kept from it.
        if (save) save.tab.mustReload = true;
        throw errorOf(STOPPED);
      }
      const takenOver =
        save && guard.ownerOf(save.tab.id) === 'taken-over' && guard.refusalOfSave(save.tab.url);
      if (takenOver) throw errorOf(takenOver);
      if (save && error instanceof StromError && needsReload(save, error)) save.tab.mustReload = true;
      throw error;
    } finally {
      save?.end();
      reports.end();
      endInLog();
      endWatch();
      running = false;
    }
  }

  return {
    'save.run': (order) =>
      inTab(order, order.turn ? 'book' : 'image', (save) => saveImage(save, order, pace)),
    'save.pages': (order) =>
      inTab(order, 'book', async (save) => {
        const pages = await readPages(save, order);
        rememberBook(save.tab, order.book);
        return pages;
      }),
    async 'save.download'(part) {
      const whole = arriving.add(part);
      if (!whole) return null;
      if (guard.ownerOf(part.tabId) !== 'agent') throw refuse.tabClosed();
      await downloadIn(debugging, part.tabId, part.name, whole);
      return null;
    },
  };
}
