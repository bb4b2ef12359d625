import { browser } from '../platform/browser.ts';
import { sleep } from '../platform/sleep.ts';
import type { Core } from './core.ts';
import type { AgentTab } from './memory.ts';
import type { NetRules } from './net-rules.ts';
import type { PausedRequest } from './paused-request.ts';

/** A tab that is still there after this was not closing. */
const CLOSING_MS = 1000;
/** A new document's first request may overtake word of that document. */
const WORD_OF_DOCUMENT_MS = 20;

/**
 * Drops the requests that wait in a tab as it closes, since Chrome would send them. A page on its way
 * is not among them: Chrome gives that up by itself.
 */
export class ClosingTabs {
  readonly #core: Core;
  readonly #netRules: NetRules;
  readonly #waiting = new Map<PausedRequest, AgentTab>();
  readonly #dropped = new WeakSet<PausedRequest>();
  readonly #closing = new WeakMap<AgentTab, { page: number | undefined; until: number }>();

  constructor(core: Core, netRules: NetRules) {
    this.#core = core;
    this.#netRules = netRules;
    core.departures.barIf((paused) => this.#dropped.has(paused));
    // A `javascript:` address also ends a page, and then another document follows under the same address.
    core.debugging.on(
      'Runtime.executionContextCreated',
      core.listener(({ tabId, sessionId }, { context }) => {
        const tab = core.memory.tabs.get(tabId);
        const frameId = (context.auxData as { frameId?: string } | undefined)?.frameId;
        if (tab && !sessionId && frameId === tab.mainFrame) this.#closing.delete(tab);
      }),
    );
  }

  async unlessClosing(paused: PausedRequest, tab: AgentTab, judge: () => Promise<void>): Promise<void> {
    if (this.#hasEnded(tab)) await sleep(WORD_OF_DOCUMENT_MS);
    if (tab.isQuiet || this.#hasEnded(tab)) return paused.block();
    this.#waiting.set(paused, tab);
    await judge().finally(() => this.#waiting.delete(paused));
  }

  /** The tab's page says that it ends. */
  closes(tab: AgentTab): void {
    this.#closing.set(tab, { page: tab.state.page?.id, until: performance.now() + CLOSING_MS });
    void this.#drop(tab);
  }

  /**
   * For a tab that is about to be closed. Chrome's own rules, which outlast the debugger, then keep its
   * page from every archive. The page itself stays, since the human may yet decline the closing.
   */
  async quiet(tabId: number): Promise<void> {
    const tab = this.#core.memory.tabs.get(tabId);
    if (!tab) return;
    tab.isQuiet = true;
    this.#core.memory.save();
    await Promise.all([this.#drop(tab), this.#netRules.sync()]);
  }

  /** The tab was not closed after all. */
  async resume(tabId: number): Promise<void> {
    const tab = this.#core.memory.tabs.get(tabId);
    if (!tab?.isQuiet) return;
    delete tab.isQuiet;
    this.#core.memory.save();
    await this.#netRules.sync();
  }

  async close(tabId: number): Promise<void> {
    await this.quiet(tabId);
    await browser.tabs.remove(tabId);
  }

  #hasEnded(tab: AgentTab): boolean {
    const closing = this.#closing.get(tab);
    if (!closing || closing.page !== tab.state.page?.id) return false;
    return tab.state.next?.status === undefined && performance.now() < closing.until;
  }

  #drop(tab: AgentTab): Promise<unknown> {
    const own = [...this.#waiting].flatMap(([paused, owner]) => (owner === tab ? paused : []));
    for (const paused of own) this.#dropped.add(paused);
    return Promise.allSettled(own.map((paused) => paused.block()));
  }
}
