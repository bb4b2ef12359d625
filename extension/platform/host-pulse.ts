const TICK_MS = 1000;
/** The agent's tools give up on a page after 15 s, and should have heard the reason by then. */
const SILENT_TICKS = 5;
/** Longer than a host waits for two locked databases. */
const HUNG_TICKS = 20;

interface Reactions {
  /** Sends something that a running host answers at once. */
  ask(): void;
  silent(): void;
  hung(): void;
}

/**
 * Notices a host that is there and does not answer. A call may rightly take minutes, so it is any word
 * from the host that counts. Ticks are counted and no clock is read, since a computer may sleep.
 */
export class HostPulse {
  readonly #reactions: Reactions;
  #openCalls = 0;
  /** The ticks since a question that has had no answer. */
  #unanswered: number | undefined;
  #timer: ReturnType<typeof setInterval> | undefined;

  constructor(reactions: Reactions) {
    this.#reactions = reactions;
  }

  get isSilent(): boolean {
    return (this.#unanswered ?? 0) >= SILENT_TICKS;
  }

  heard(): void {
    this.#unanswered = undefined;
  }

  /** Has the host give a sign of life. */
  check(): void {
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS);
    if (this.#unanswered !== undefined) return;
    this.#unanswered = 0;
    this.#reactions.ask();
  }

  /** Checks every second while the call is open. Most end before the first. */
  during<Result>(call: Promise<Result>): Promise<Result> {
    this.#openCalls++;
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS);
    return call.finally(() => this.#openCalls--);
  }

  stop(): void {
    clearInterval(this.#timer);
    this.#timer = this.#unanswered = undefined;
  }

  #tick(): void {
    if (this.#unanswered === undefined) {
      if (this.#openCalls > 0) this.check();
      else this.stop();
    } else if (++this.#unanswered === SILENT_TICKS) this.#reactions.silent();
    else if (this.#unanswered === HUNG_TICKS) this.#reactions.hung();
  }
}
