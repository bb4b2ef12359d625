import type { BookOrder } from '../../protocol/capture.ts';
import { StromError } from '../../protocol/errors.ts';
import type { Handlers } from '../../protocol/rpc.ts';
import type { SAVE_METHODS } from '../../protocol/save-methods.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import type { WorkerParts } from '../worker-parts.ts';
import { Arriving, downloadIn } from './download.ts';
import { tabFor } from './finding.ts';
import { readPages } from './leafing.ts';
import { paintCalls } from './paint-call.ts';
import { stopPainting } from './paint.ts';
import { ProgressReports } from './progress.ts';
import { rememberBook, save } from './saving.ts';
import { Sitting } from './sitting.ts';
import { TilePace } from './tile-pace.ts';
import { watchTabs } from './watching.ts';

/** After these, the page as it stands will never give the scan. */
const SPENDS_THE_PAGE = [
  ...['paged-on', 'paged-back', 'not-turned', 'not-readable', 'login-page', 'no-scan'],
  ...['image-failed', 'page-instead', 'needs-permission'],
];

export function startCapture(parts: WorkerParts): Handlers<typeof SAVE_METHODS> {
  const { debugging, guard, link } = parts;
  const tabs = watchTabs(parts);
  const pace = new TilePace();
  const arriving = new Arriving();
  let running = false;
  paintCalls.listen();
  // A worker that was stopped in the middle of a save has left its tab being painted.
  void guard.ready.then(() => guard.agentTabs().map((tabId) => stopPainting(debugging, tabId)));

  async function sit<Result>(
    order: BookOrder,
    sought: 'image' | 'book',
    work: (sitting: Sitting) => Promise<Result>,
  ): Promise<Result> {
    if (running) throw refuse.running();
    running = true;
    const reports = new ProgressReports(link);
    let sitting: Sitting | undefined;
    try {
      await guard.ready;
      const began = performance.now();
      await reports.advance('opening');
      const tab = await tabFor(guard, tabs, { ...order, sought, cancelled: reports.cancelled });
      sitting = new Sitting(parts, tab, order, began, reports);
      await reports.advance('waiting');
      return await work(sitting);
    } catch (error) {
      if (sitting && error instanceof StromError && SPENDS_THE_PAGE.includes(error.code))
        sitting.tab.spent = true;
      throw error;
    } finally {
      sitting?.end();
      reports.end();
      running = false;
    }
  }

  return {
    'save.run': (order) => sit(order, order.turn ? 'book' : 'image', (sitting) => save(sitting, order, pace)),
    'save.pages': (order) =>
      sit(order, 'book', async (sitting) => {
        const pages = await readPages(sitting);
        rememberBook(sitting.tab, order.book);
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
