import { TILES_PER_SECOND } from '../../policy/detail.ts';

/** A little more than a second, since timers and clocks round. */
const WINDOW_MS = 1010;

/** Spaces requests for tiles so that the server itself never sees more than three in any second. */
export class TilePace {
  #lastStart = -Infinity;
  /** A request has surely reached the server only once it is answered. */
  #answered: number[] = [];

  waitAt(now: number): number {
    const evenly = this.#lastStart + 1000 / TILES_PER_SECOND;
    const surely = (this.#answered.at(-TILES_PER_SECOND) ?? -Infinity) + WINDOW_MS;
    return Math.max(0, evenly - now, surely - now);
  }

  note(started: number, answered: number): void {
    this.#lastStart = started;
    this.#answered = [...this.#answered, answered].slice(-TILES_PER_SECOND);
  }
}
