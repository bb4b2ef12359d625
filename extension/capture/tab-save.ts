import { parseAddress } from '../../policy/address.ts';
import type { Detail } from '../../policy/detail.ts';
import { partsOf } from '../../protocol/capture.ts';
import type { BookOrder, Progress } from '../../protocol/capture.ts';
import { errorOf } from '../../protocol/errors.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import type { ResultOf } from '../guard/debugging.ts';
import { bringForward } from '../platform/tab-calls.ts';
import type { WorkerParts } from '../guard/worker-parts.ts';
import { sleep } from '../platform/sleep.ts';
import { callToPaint, paintCalls } from './paint-call.ts';
import { ScanTimeout } from './scan-timeout.ts';
import type { Paint } from './scan-timeout.ts';
import type { ProgressReports } from './progress.ts';
import type { PageRequest } from './requests.ts';
import type { TabRecord } from './tab-record.ts';

const LOOK_EVERY_MS = 40;
/** A busy page may miss a frame or two. */
const CALL_AFTER_MS = 5000;

/** One save's time with one tab, and its line to the command that ordered it. */
export class TabSave {
  readonly tab: TabRecord;
  readonly timeout: ScanTimeout;
  readonly began: number;
  readonly host: string;
  readonly #parts: WorkerParts;
  readonly #raiseWindow: boolean;
  readonly #judged = new Map<string, Detail>();
  readonly #reports: ProgressReports;
  #called = false;

  constructor(parts: WorkerParts, tab: TabRecord, order: BookOrder, began: number, reports: ProgressReports) {
    this.#reports = reports;
    tab.paintTimes.saveBegins();
    this.began = began;
    this.#parts = parts;
    this.tab = tab;
    this.host = parseAddress(order.url)?.host ?? '';
    this.#raiseWindow = order.raiseWindow;
    this.timeout = new ScanTimeout({
      now: () => performance.now(),
      sleep,
      paint: () => this.#paint(),
      unpainted: (forMs) => this.#unpainted(forMs),
    });
  }

  end(): void {
    this.tab.paintTimes.saveEnds();
  }

  async #paint(): Promise<Paint> {
    const paint = await this.tab.painting.paint().catch(() => undefined);
    this.#reports.cancelled.throwIfAborted();
    if (!paint || this.tab.gone) throw refuse.tabClosed();
    return paint;
  }

  async #unpainted(forMs: number): Promise<void> {
    const { id } = this.tab;
    this.#reports.unpainted = forMs > 0;
    if (forMs === 0) {
      if (this.#called) await paintCalls.end(id);
      this.#called = false;
      return;
    }
    if (this.#called || forMs < CALL_AFTER_MS) return;
    this.#called = true;
    await (this.#raiseWindow ? bringForward(id) : callToPaint(id, this.host));
  }

  advance(stage: Progress['stage'], done = 0, total = 0): Promise<void> {
    return this.#reports.advance(stage, done, total);
  }

  /** Returns once the tab is painted. */
  untilPainted(): Promise<void> {
    return this.timeout.untilPainted();
  }

  /** One step of waiting. Whatever asks the archive for something must await `untilPainted` first. */
  async pause(ms = LOOK_EVERY_MS): Promise<void> {
    await sleep(ms);
    await this.untilPainted();
  }

  /** Throws what the guard has against the tab, unless the tab only waits for its slot. */
  checkGuard(): 'open' | 'held' {
    const refusal = this.#parts.guard.refusalIn(this.tab.id);
    if (!refusal) return 'open';
    if (refusal.code === 'pace') return 'held';
    throw errorOf(refusal);
  }

  #slot<Given>(given: Promise<Given>): Promise<Given> {
    return this.#reports.unlessCancelled(given).catch((error: unknown) => {
      throw this.tab.gone ? refuse.tabClosed() : error;
    });
  }

  async awaitTurn(): Promise<void> {
    await this.#slot(this.#parts.guard.turn(this.tab.id));
    await this.untilPainted();
  }

  /** Call what it gives once the tile is answered. */
  async awaitTileSlot(url: string): Promise<() => void> {
    const answered = await this.#slot(this.#parts.guard.tileSlot(this.tab.id, url));
    this.timeout.renew();
    return answered;
  }

  /** Throws the refusal, unless each address passes as an image on way `browser`. */
  async judge(urls: readonly string[]): Promise<void> {
    for (const url of urls) await this.highestDetailAt(url);
  }

  allows(url: string): Promise<boolean> {
    return this.judge([url]).then(
      () => true,
      () => false,
    );
  }

  /** Judges the address, and gives the detail that its own site's permission allows. */
  async highestDetailAt(url: string): Promise<Detail> {
    const highest = this.#judged.get(url) ?? (await this.#parts.link.call('save.check', { url }));
    this.#judged.set(url, highest);
    return highest;
  }

  /** What the browser received, without asking anybody for it again. */
  async bodyOf({ target, id }: PageRequest): Promise<ResultOf<'Network.getResponseBody'> | undefined> {
    return this.#parts.debugging
      .send(target, 'Network.getResponseBody', { requestId: id })
      .catch(() => undefined);
  }

  async sendBytes(piece: number, base64: string): Promise<void> {
    await Promise.all(
      partsOf(base64).map((part) => this.#parts.link.call('save.part', { piece, base64: part })),
    );
  }
}
