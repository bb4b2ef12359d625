import { browser } from '../platform/browser.ts';
import type { Command, Debugging, ParamsOf, Target } from '../guard/debugging.ts';
import { sleep } from '../platform/sleep.ts';
import type { Paint } from './scan-timeout.ts';

/** Nobody looks at these frames, so they are as cheap as can be. */
const SCREENCAST = { format: 'jpeg', quality: 1, maxWidth: 64, maxHeight: 64 } as const;
/** A frame proves for this long that the tab is painted. */
const PROOF_LASTS_MS = 1000;
const FRAME_WITHIN_MS = 2000;

/**
 * Has Chrome paint one tab wherever it is: behind another, or in a covered or minimised window. Chrome
 * paints what is being captured, and a page loads only while it believes that it is seen.
 */
export class Painting {
  isOn = false;
  readonly #debugging: Debugging;
  readonly #target: Target;
  #firstFrameAt: number | undefined;
  #lastFrameAt = -Infinity;
  #onFrame = (): void => undefined;

  constructor(debugging: Debugging, tabId: number) {
    this.#debugging = debugging;
    this.#target = { tabId };
  }

  /** For how long it has been going on. */
  get forMs(): number {
    return performance.now() - (this.#firstFrameAt ?? Infinity);
  }

  start(): void {
    if (this.isOn) return;
    this.isOn = true;
    this.#send('Emulation.setFocusEmulationEnabled', { enabled: true });
    this.#send('Page.startScreencast', SCREENCAST);
  }

  stop(): void {
    [this.isOn, this.#firstFrameAt, this.#lastFrameAt] = [false, undefined, -Infinity];
    this.#send('Page.stopScreencast');
    this.#send('Emulation.setFocusEmulationEnabled', { enabled: false });
  }

  frameCame(sessionId: number): void {
    this.#send('Page.screencastFrameAck', { sessionId });
    if (!this.isOn) return;
    this.#lastFrameAt = performance.now();
    this.#firstFrameAt ??= this.#lastFrameAt;
    this.#onFrame();
  }

  /** Any debugger can make a page believe that it is visible, so only a delivered frame counts. */
  async paint(): Promise<Paint> {
    const isProved = (): boolean => performance.now() - this.#lastFrameAt < PROOF_LASTS_MS;
    if (!isProved()) await this.#askForFrame();
    if (isProved()) return 'painted';
    const { windowId, active } = await browser.tabs.get(this.#target.tabId);
    if ((await browser.windows.get(windowId)).state === 'minimized') return 'minimised';
    return active ? 'covered' : 'behind-tab';
  }

  /** A picture that stands still gives a frame only as its capture begins. */
  async #askForFrame(): Promise<void> {
    const frame = new Promise<void>((resolve) => (this.#onFrame = resolve));
    this.#send('Page.stopScreencast');
    this.#send('Page.startScreencast', SCREENCAST);
    await Promise.race([frame, sleep(FRAME_WITHIN_MS)]);
  }

  /** Chrome holds commands back while the tab waits for a page. One that fails shows as a missing frame. */
  #send<Method extends Command>(method: Method, params?: ParamsOf<Method>): void {
    this.#debugging.send(this.#target, method, params).catch(console.debug);
  }
}
