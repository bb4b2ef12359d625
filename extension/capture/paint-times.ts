/** A page has drawn what it was going to within this time. */
const SETTLES_IN_MS = 3000;
/** A request that ends later than this after an action is the page's own polling, unless it is a picture. */
const ACTION_LASTS_MS = 60_000;

/**
 * When a hidden tab is painted: during a save, and while its page answers what the agent did. A hidden
 * page puts off drawing, and would later draw one image under the address and number of the next.
 */
export class PaintTimes {
  readonly #painting: { start(): void; stop(): void };
  #actedAt = -Infinity;
  #saving = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(painting: { start(): void; stop(): void }) {
    this.#painting = painting;
  }

  /** The page was opened, clicked or turned. */
  acted(): void {
    this.#actedAt = performance.now();
    this.#extend();
  }

  requestEnded(isPicture: boolean): void {
    if (isPicture || performance.now() - this.#actedAt < ACTION_LASTS_MS) this.#extend();
  }

  saveBegins(): void {
    this.#saving = true;
    this.#painting.start();
  }

  saveEnds(): void {
    this.#saving = false;
    this.#extend();
  }

  #extend(): void {
    this.#painting.start();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#saving || this.#painting.stop(), SETTLES_IN_MS);
  }
}
