import { DAY_MS } from '../../policy/pace.ts';
import { sleep } from '../platform/sleep.ts';
import { keep, recall } from './lasting-store.ts';

const AT_ONCE = 2;
/** A tile that is silent for longer no more holds up the others. Its tab may have closed. */
const SILENT_MS = 5000;
const FIRST_GAP_MS = 500;
const LONGEST_GAP_MS = 2000;
const SLOWED_FOR_MS = 30 * DAY_MS;

/** The tiles for one host. */
interface Line {
  last: Promise<unknown>;
  underWay: Set<Promise<void>>;
  leftAt: number;
  /** A tile has left since the host was last slowed. The many refusals of one burst count once. */
  tried: boolean;
}

/**
 * A viewer asks for its tiles all at once, and archives block such bursts. The agent's leave two at a time,
 * and with a gap to a server that has asked for a pause.
 */
export class TileQueue {
  readonly #lines = new Map<string, Line>();
  readonly #ends = new Map<string, () => void>();
  readonly #slowed = recall('slowed')
    .catch(() => undefined)
    .then((kept) => new Map(kept));

  /** The host has answered 429 or 503. */
  async slow(host: string): Promise<void> {
    const line = this.#lineOf(host);
    if (!line.tried) return;
    line.tried = false;
    const gapMs = Math.min(Math.max(2 * (await this.#gapAt(host)), FIRST_GAP_MS), LONGEST_GAP_MS);
    const slowed = (await this.#slowed).set(host, { gapMs, until: Date.now() + SLOWED_FOR_MS });
    await keep(
      'slowed',
      [...slowed].filter(([, { until }]) => until > Date.now()),
    );
  }

  /** The request has been answered, or has failed. */
  ended(requestId: string): void {
    this.#ends.get(requestId)?.();
  }

  /** Calls `leave` when it is the tile's turn. One that does not leave after all takes up no turn. */
  send(host: string, requestId: string, leave: () => Promise<boolean>): Promise<void> {
    const line = this.#lineOf(host);
    const sent = line.last.then(async () => {
      while (line.underWay.size >= AT_ONCE) await Promise.race(line.underWay);
      const waitMs = line.leftAt + (await this.#gapAt(host)) - performance.now();
      if (waitMs > 0) await sleep(waitMs);
      this.#begin(line, requestId);
      let left = false;
      try {
        left = await leave();
      } finally {
        if (left) Object.assign(line, { leftAt: performance.now(), tried: true });
        else this.ended(requestId);
      }
    });
    line.last = sent.catch(() => undefined);
    return sent;
  }

  #begin({ underWay }: Line, requestId: string): void {
    const answer = new Promise<void>((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        this.#ends.delete(requestId);
        underWay.delete(answer);
        resolve();
      };
      const timer = setTimeout(end, SILENT_MS);
      this.#ends.set(requestId, end);
    });
    underWay.add(answer);
  }

  async #gapAt(host: string): Promise<number> {
    const slowed = (await this.#slowed).get(host);
    return slowed && slowed.until > Date.now() ? slowed.gapMs : 0;
  }

  #lineOf(host: string): Line {
    const line = this.#lines.get(host) ?? {
      last: Promise.resolve(),
      underWay: new Set(),
      leftAt: -Infinity,
      tried: true,
    };
    this.#lines.set(host, line);
    return line;
  }
}
