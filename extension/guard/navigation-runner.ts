import { Listeners } from '../platform/listeners.ts';
import type { Answers } from './answers.ts';
import type { Core } from './core.ts';
import type { AgentTab } from './memory.ts';
import type { NetRules } from './net-rules.ts';
import type { PausedRequest } from './paused-request.ts';
import { perform } from './navigation-effects.ts';
import type { Commit, Effect, Event } from './navigation/events.ts';
import { step } from './navigation/step.ts';

/** Runs `step` for each of the agent's tabs: stores the state that it gives, and has its effects done. */
export class NavigationRunner {
  readonly onCommit = new Listeners<[tabId: number, commit: Commit]>();
  /** A document has given itself another address. Its page is the same to us. */
  readonly onAddress = new Listeners<[tabId: number, url: string]>();
  /** A tab shows another page, or its page has begun or ended a rest. */
  readonly onPage = new Listeners<[tabId: number]>();
  /** A tab has come further under the debugger, or has left it. */
  readonly onWatching = new Listeners();
  readonly #core: Core;
  readonly #netRules: NetRules;
  readonly #answers: Answers;
  /** The tabs that we follow. One that is no longer the agent's stays until it has been told so. */
  readonly #tabs = new Map<number, AgentTab>();
  readonly #timers = new Map<string, ReturnType<typeof setTimeout>>();

  constructor(core: Core, netRules: NetRules, answers: Answers) {
    this.#core = core;
    this.#netRules = netRules;
    this.#answers = answers;
  }

  /** Takes up the tabs that have become the agent's, with this event, and lets go of those that no longer are. */
  followAgentTabs(first: 'worker-started' | 'prompted'): void {
    const { tabs } = this.#core.memory;
    for (const [tabId, tab] of this.#tabs) {
      if (tabs.get(tabId) === tab) continue;
      this.#tabs.delete(tabId);
      this.#run(tabId, tab, { kind: 'released' }).catch(console.debug);
    }
    for (const [tabId, tab] of tabs) {
      if (this.#tabs.has(tabId)) continue;
      this.#tabs.set(tabId, tab);
      this.tell(tabId, { kind: first });
    }
  }

  /** An effect fails only because its tab has gone or the host is down, and then the guard stays closed. */
  tell(tabId: number, event: Event): void {
    const tab = this.#core.memory.tabs.get(tabId);
    if (tab) this.#run(tabId, tab, event).catch(console.debug);
  }

  /** Ends when the paused request has had its answer. */
  pass(paused: PausedRequest, tab: AgentTab, event: Event): Promise<void> {
    return this.#run(paused.tabId, tab, event, paused);
  }

  /** Says whether the tab is watched within this time, with Chrome's rules in step. */
  async watch(tabId: number, withinMs: number): Promise<boolean> {
    const name = (): string | undefined => this.#core.memory.tabs.get(tabId)?.state.watching.name;
    const { promise, resolve } = Promise.withResolvers<undefined>();
    const endIfSettled = (): unknown => name() !== 'attaching' && name() !== 'attached' && resolve(undefined);
    const timeout = setTimeout(resolve, withinMs);
    this.tell(tabId, { kind: 'prompted' });
    const stop = this.onWatching.add(endIfSettled);
    endIfSettled();
    await promise;
    stop();
    clearTimeout(timeout);
    await this.#netRules.sync();
    return name() === 'watched';
  }

  async #run(tabId: number, tab: AgentTab, event: Event, paused?: PausedRequest): Promise<void> {
    const before = tab.state.watching.name;
    const { state, effects } = step(tab.state, event, this.#core.rules);
    tab.state = state;
    this.#core.memory.save();
    if (state.watching.name !== before) {
      this.#netRules.sync().catch(console.debug);
      this.onWatching.tell();
    }
    await Promise.all(effects.map((effect) => this.#do(tabId, tab, effect, paused)));
  }

  async #do(tabId: number, tab: AgentTab, effect: Effect, paused: PausedRequest | undefined): Promise<void> {
    if (effect.kind === 'tell-commit') this.onCommit.tell(tabId, effect.commit);
    else if (effect.kind === 'tell-page') this.onPage.tell(tabId);
    else if (effect.kind === 'set-timer') this.#setTimer(tabId, tab, effect.ms, effect.event);
    else {
      // Until Chrome's rules know that the tab is watched, they would turn its next page to the gate again.
      if (effect.kind === 'redirect' || effect.kind === 'reload') await this.#netRules.sync();
      const outcome = await perform({ core: this.#core, answers: this.#answers, tabId, paused }, effect);
      if (outcome) await this.#run(tabId, tab, outcome, paused);
    }
  }

  /** A tab has one timer for each kind of event. */
  #setTimer(tabId: number, tab: AgentTab, ms: number, event: Event): void {
    const key = `${tabId} ${event.kind}`;
    const due = (): void => {
      this.#timers.delete(key);
      this.#run(tabId, tab, event).catch(console.debug);
    };
    clearTimeout(this.#timers.get(key));
    this.#timers.set(key, setTimeout(due, ms));
  }
}
