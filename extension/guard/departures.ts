import { Listeners } from '../platform/listeners.ts';

/** The one door by which a request of the agent's tabs goes to the network, however long it has waited. */
export class Departures<Paused> {
  /** It is handed to the network. Chrome's cache may still answer it, or the connection may fail. */
  readonly onLeave = new Listeners<[Paused]>();
  readonly #bars: ((paused: Paused) => boolean)[] = [];

  /** A request for which this says true at its last moment is blocked instead. */
  barIf(bars: (paused: Paused) => boolean): void {
    this.#bars.push(bars);
  }

  isBarred(paused: Paused): boolean {
    return this.#bars.some((bars) => bars(paused));
  }
}
