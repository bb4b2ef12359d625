import type { Progress } from '../../protocol/capture.ts';
import type { HostLink } from '../platform/host-link.ts';

const REPORT_EVERY_MS = 250;

/** Tells the command how its save is going. A report that fails is how we learn that it has been stopped. */
export class ProgressReports {
  /** While this is set, it is reported in place of the stage. */
  unpainted = false;
  readonly #link: HostLink;
  readonly #stop = new AbortController();
  readonly #timer = setInterval(() => void this.#report().catch(console.debug), REPORT_EVERY_MS);
  #progress: Progress = { stage: 'opening', done: 0, total: 0 };

  constructor(link: HostLink) {
    this.#link = link;
  }

  get cancelled(): AbortSignal {
    return this.#stop.signal;
  }

  /** Throws if the command has gone. */
  advance(stage: Progress['stage'], done = 0, total = 0): Promise<void> {
    this.#progress = { stage, done, total };
    return this.#report();
  }

  /** Stops waiting for the work when the command goes. */
  unlessCancelled<Result>(work: Promise<Result>): Promise<Result> {
    const { promise, reject } = Promise.withResolvers<never>();
    this.cancelled.addEventListener('abort', () => reject(this.cancelled.reason));
    return Promise.race([work, promise]);
  }

  cancel(reason: Error): void {
    this.#stop.abort(reason);
  }

  end(): void {
    clearInterval(this.#timer);
  }

  async #report(): Promise<void> {
    const progress = this.unpainted ? { ...this.#progress, stage: 'unpainted' as const } : this.#progress;
    await this.#link.call('save.progress', progress).catch((error: unknown) => this.#stop.abort(error));
    this.cancelled.throwIfAborted();
  }
}
