import type { HostLink } from '../platform/host-link.ts';
import { Listeners } from '../platform/listeners.ts';
import type { Hops } from './request-log-hops.ts';

/** Most requests have their answer by then, and the host hears of them once. */
const SEND_AFTER_MS = 150;
const RETRY_AFTER_MS = 2000;
/** The host writes a batch in one go, while the agent's next page may be waiting for it. */
const BATCH = 100;

/** Brings the requests that have left to the host, in batches, and again until it has taken them. */
export class Delivery {
  readonly onLogged = new Listeners();
  readonly #link: HostLink;
  readonly #hops: Hops;
  #busy = false;

  constructor(link: HostLink, hops: Hops) {
    this.#link = link;
    this.#hops = hops;
    hops.onChange.add(() => this.soon());
    link.onState.add(() => this.soon());
  }

  /** A call on a link that is down would start a host, which the link does by itself at a slower rate. */
  soon(afterMs = SEND_AFTER_MS): void {
    if (this.#busy || this.#hops.untoldCount === 0 || this.#link.state.kind !== 'connected') return;
    this.#busy = true;
    setTimeout(() => void this.#send(), afterMs);
  }

  async #send(): Promise<void> {
    const { requests, told } = this.#hops.untold(BATCH);
    let nextAfterMs = RETRY_AFTER_MS;
    try {
      await this.#link.call('tab.requested', { requests });
      told();
      this.onLogged.tell();
      nextAfterMs = requests.length === BATCH ? 0 : SEND_AFTER_MS;
    } catch (error) {
      console.debug(error);
    }
    this.#busy = false;
    this.soon(nextAfterMs);
  }
}
