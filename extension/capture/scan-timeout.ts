import { refuse } from '../../protocol/save-refusals.ts';

const TIMEOUT_MS = 30_000;
const UNPAINTED_LOOK_MS = 250;

export type Paint = 'painted' | 'behind-tab' | 'minimised' | 'covered';

interface Surroundings {
  now(): number;
  sleep(ms: number): Promise<void>;
  /** Throws where the save cannot go on at all. */
  paint(): Promise<Paint>;
  /** Is told again and again while the tab is not painted, and with 0 once it is. */
  unpainted(forMs: number): Promise<void>;
}

const REFUSALS = { 'behind-tab': refuse.tabHidden, minimised: refuse.minimised, covered: refuse.covered };

/** The 30 s that a save waits for its scan. A viewer that is not drawn loads nothing, so that time is not counted. */
export class ScanTimeout {
  readonly #around: Surroundings;
  #paintedAt: number | undefined;
  #spent = 0;
  /** All the time for which the tab was painted. */
  paintedMs = 0;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  get isOver(): boolean {
    return this.#spent >= TIMEOUT_MS;
  }

  /** Something has arrived, and the 30 s begin anew. */
  renew(): void {
    this.#spent = 0;
    this.#paintedAt = undefined;
  }

  /** Returns once the tab is painted. Throws when it has not been for 30 s. */
  async untilPainted(): Promise<void> {
    const around = this.#around;
    const since = around.now();
    let paint = await around.paint();
    if (paint !== 'painted') {
      this.#paintedAt = undefined;
      for (; paint !== 'painted'; paint = await around.paint()) {
        if (around.now() - since >= TIMEOUT_MS) throw REFUSALS[paint]();
        await around.unpainted(Math.max(1, around.now() - since));
        await around.sleep(UNPAINTED_LOOK_MS);
      }
      await around.unpainted(0);
    }
    const now = around.now();
    const passed = now - (this.#paintedAt ?? now);
    this.#spent += passed;
    this.paintedMs += passed;
    this.#paintedAt = now;
  }
}
