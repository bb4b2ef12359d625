import { TILES_PER_SECOND } from '../../policy/detail.ts';
import { sleep } from '../platform/sleep.ts';

const FIRST_GAP_MS = 1500 / TILES_PER_SECOND;
const LONGEST_GAP_MS = 2000;

interface Pace {
  gapMs: number;
  next: number;
  /** A tile has left at this gap. The many refusals of one burst count once. */
  tried: boolean;
}

/** A viewer asks for its tiles all at once. To a server that has turned such a burst away, they go singly. */
export class SlowedHosts {
  readonly #paces = new Map<string, Pace>();

  /** The host has answered 429 or 503. */
  slow(host: string): void {
    const pace = this.#paces.get(host);
    if (!pace) this.#paces.set(host, { gapMs: FIRST_GAP_MS, next: 0, tried: false });
    else if (pace.tried)
      Object.assign(pace, { gapMs: Math.min(2 * pace.gapMs, LONGEST_GAP_MS), tried: false });
  }

  /** Returns when a tile may leave for the host. */
  async turnAt(host: string): Promise<void> {
    const pace = this.#paces.get(host);
    if (!pace) return;
    const now = performance.now();
    const slot = Math.max(now, pace.next);
    pace.next = slot + pace.gapMs;
    await sleep(slot - now);
    pace.tried = true;
  }
}
