import { Listeners } from '../platform/listeners.ts';
import type { PausedRequest } from './paused-request.ts';

/** The one door by which a request of the agent's tabs goes to the network, however long it has waited. */
export class Departures {
  /** It is handed to the network. Chrome's cache may still answer it, or the connection may fail. */
  readonly onLeave = new Listeners<[PausedRequest]>();
  readonly #bars: ((paused: PausedRequest) => boolean)[] = [];

  /** A request for which this says true at its last moment is blocked instead. */
  barIf(bars: (paused: PausedRequest) => boolean): void {
    this.#bars.push(bars);
  }

  isBarred(paused: PausedRequest): boolean {
    return this.#bars.some((bars) => bars(paused));
  }
}
