import { browser } from '../platform/browser.ts';
import type { Core } from './core.ts';
import type { Target } from './debugging.ts';

const KEPT_AS = 'guard.connected';
const UNSLOWED = { latency: 0, downloadThroughput: -1, uploadThroughput: -1 };

/**
 * A WebSocket that is open already, or an upload under way, makes no request that could be barred. During
 * a Stop the agent's pages, frames and workers are therefore offline, as if their cable were pulled.
 */
export class OpenConnections {
  readonly #core: Core;
  /** All that our debugger is attached to. That outlives the worker, and Chrome does not tell of it again. */
  #targets: Target[] = [];
  #offline = false;
  readonly #recalled: Promise<void>;

  constructor(core: Core) {
    this.#core = core;
    const { debugging } = core;
    this.#recalled = Promise.all([
      browser.storage.session.get<{ [KEPT_AS]?: string }>(KEPT_AS),
      core.ready,
    ]).then(([kept]) => {
      if (kept[KEPT_AS] !== undefined)
        [this.#targets, this.#offline] = JSON.parse(kept[KEPT_AS]) as [Target[], boolean];
    });
    debugging.prepare((target) => this.#add(target));
    debugging.prepareWorker((target) => this.#add(target));
    debugging.on(
      'Target.detachedFromTarget',
      (_, { sessionId }) => void this.#drop((each) => each.sessionId === sessionId),
    );
    debugging.onDetach.add((tabId) => void this.#drop((each) => each.tabId === tabId));
    void this.follow();
  }

  /** Call it when the rules have changed. A page that is busy or shows a dialog answers late, so none is waited for. */
  async follow(): Promise<void> {
    await this.#recalled;
    if (this.#offline === this.#core.rules.stopped) return;
    this.#offline = this.#core.rules.stopped;
    this.#keep();
    for (const target of this.#targets) this.#tell(target);
  }

  async #add(target: Target): Promise<void> {
    await this.#recalled;
    this.#targets.push(target);
    this.#keep();
    if (this.#offline) this.#tell(target);
  }

  async #drop(isGone: (target: Target) => boolean): Promise<void> {
    await this.#recalled;
    this.#targets = this.#targets.filter((target) => !isGone(target));
    this.#keep();
  }

  #tell(target: Target): void {
    this.#core.debugging
      .send(target, 'Network.emulateNetworkConditions', { offline: this.#offline, ...UNSLOWED })
      .catch(console.debug);
  }

  #keep(): void {
    void browser.storage.session.set({ [KEPT_AS]: JSON.stringify([this.#targets, this.#offline]) });
  }
}
