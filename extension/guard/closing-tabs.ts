import type { AgentTab } from './memory.ts';
import type { PausedRequest } from './paused-request.ts';

/** A tab that is still there after this was not closing: a `javascript:` address also ends a page. */
const CLOSING_MS = 1000;

/**
 * Drops the requests that wait in a tab as it closes, since Chrome would send them. A page on its way
 * is not among them: Chrome gives that up by itself.
 */
export class ClosingTabs {
  readonly #waiting = new Map<PausedRequest, AgentTab>();
  readonly #closing = new WeakMap<AgentTab, { page: number | undefined; until: number }>();

  async unlessClosing(paused: PausedRequest, tab: AgentTab, judge: () => Promise<void>): Promise<void> {
    const closing = this.#closing.get(tab);
    const ended = closing && closing.page === tab.state.page?.id && tab.state.next?.status === undefined;
    if (ended && performance.now() < closing.until) return paused.block();
    this.#waiting.set(paused, tab);
    await judge().finally(() => this.#waiting.delete(paused));
  }

  closes(tab: AgentTab): void {
    this.#closing.set(tab, { page: tab.state.page?.id, until: performance.now() + CLOSING_MS });
    for (const [paused, owner] of this.#waiting) if (owner === tab) paused.block().catch(console.debug);
  }
}
