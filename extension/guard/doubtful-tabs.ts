import { browser } from '../platform/browser.ts';

const LOOK_EVERY_MS = 500;
/** Long enough for a page and its redirects to leave. */
const PASS_MS = 2000;

interface Owning {
  /** The human's tabs in a group that may be the agent's. */
  inDoubt(): number[];
  claim(tabId: number): void;
  changed(): void;
}

/**
 * Tells whose a tab is where its group's title does not. The agent clicks through a debugger, of which
 * Chrome gives no word. So we look for one, regularly and before such a tab opens an archive's page.
 */
export class DoubtfulTabs {
  readonly #owning: Owning;
  readonly #passing = new Set<number>();
  #timer: ReturnType<typeof setInterval> | undefined;

  constructor(owning: Owning) {
    this.#owning = owning;
  }

  /** The tabs whose next page of an archive waits for that look. */
  held(): number[] {
    return this.#owning.inDoubt().filter((id) => !this.#passing.has(id));
  }

  /** Call it when a tab may have come into doubt. */
  review(): void {
    if (this.#owning.inDoubt().length > 0)
      this.#timer ??= setInterval(() => void this.#look().catch(console.debug), LOOK_EVERY_MS);
  }

  /** The tab is about to open a page. It becomes the agent's, or that page may go. */
  async settle(tabId: number): Promise<void> {
    if (!this.held().includes(tabId)) return;
    await this.#look();
    this.#passing.add(tabId);
    setTimeout(() => this.#passing.delete(tabId) && this.#owning.changed(), PASS_MS);
  }

  async #look(): Promise<void> {
    const debugged = (await browser.debugger.getTargets()).flatMap(({ attached, tabId }) =>
      attached ? tabId : [],
    );
    for (const tabId of this.#owning.inDoubt()) if (debugged.includes(tabId)) this.#owning.claim(tabId);
    if (this.#owning.inDoubt().length > 0) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
    this.#owning.changed();
  }
}
