import { STOPPED } from '../../policy/stop.ts';
import type { Failure } from '../../protocol/errors.ts';
import { VERSION } from '../../protocol/identity.ts';
import type { Core } from './core.ts';
import type { Page } from './navigation/state.ts';

/** A host that has not answered by then may be hung. */
const HOST_ANSWERS_MS = 200;
const RESUME_WITHIN_MS = 5000;

const STOP_IS_OVER: Failure = {
  code: 'page-not-opened',
  message: 'This page was not opened, because the human had stopped the agent. That is over.',
  hint: 'Open the address again.',
};

/** The human's Stop. It holds in the browser at once, whatever the host does, and is then passed on to it. */
export class Stop {
  readonly #core: Core;
  readonly #apply: () => Promise<void>;

  /** `apply` brings the tabs and Chrome's rules in step with the rules in force. */
  constructor(core: Core, apply: () => Promise<void>) {
    this.#core = core;
    this.#apply = apply;
    const { departures, link, memory, rules } = core;
    departures.barIf(({ tabId, url }) => rules.stopped && !memory.takenOver.has(tabId) && !rules.atGate(url));
    const passOn = core.listener(() => rules.holdsOwnStop && this.#tellHost());
    link.onState.add(({ kind }) => kind === 'connected' && passOn());
    passOn();
  }

  refusalOn(page: Page | undefined): Failure | undefined {
    if (this.#core.rules.stopped) return STOPPED;
    return page?.notice?.code === STOPPED.code ? STOP_IS_OVER : undefined;
  }

  async press(): Promise<void> {
    await this.#core.ready;
    const kept = this.#core.rules.holdOwnStop(true);
    this.#tellHost().catch(console.debug);
    await Promise.all([kept, this.#apply()]);
  }

  /** Only the host knows whether it has heard of the Stop, so it has to answer. */
  async resume(): Promise<void> {
    const { link, ready, rules } = this.#core;
    await ready;
    await link.callWithin(RESUME_WITHIN_MS, 'agent.resume', {});
    await Promise.all([rules.holdOwnStop(false), this.#apply()]);
  }

  /** The downloader and a run must hear of it also while the browser's own host is hung or cannot serve. */
  async #tellHost(): Promise<void> {
    const { link, rules } = this.#core;
    const alone = (): Promise<unknown> =>
      link.withOwnHost(async (call) => {
        // A hello of no protocol begins nothing. By its answer the other host may have had the Stop, and even its end.
        await call('hello', { protocol: 0, version: VERSION });
        if (rules.holdsOwnStop) await call('agent.stop', {});
      });
    if (link.state.kind === 'connected')
      await link.callWithin(HOST_ANSWERS_MS, 'agent.stop', {}).catch(alone);
    else await alone();
  }
}
