import { withoutFragment } from '../../policy/address.ts';
import { holdsRestoredTabs } from '../../policy/browser-rules.ts';
import { browser } from '../platform/browser.ts';
import { Listeners } from '../platform/listeners.ts';
import type { Core } from './core.ts';
import { DoubtfulTabs } from './doubtful-tabs.ts';
import { DrivenTabs } from './driven-tabs.ts';
import { Groups } from './groups.ts';
import type { Owner } from './guard-api.ts';
import { isAttached, newTabState } from './navigation/state.ts';
import { StrayTabs } from './stray-tabs.ts';

/** How long an agent has to claim a new tab. With the release it stays under a second. */
const GRACE_MS = 800;
/** By then Chrome has said which page opened a new tab, if one did. */
const OPENER_MS = 100;
const IDLE_MS = 10 * 60 * 1000;
/** A window that closes may be the beginning of the browser's end. */
const CLOSING_MS = 20_000;
const IDLE_ALARM = 'agent-idle';

/** Whose tab each is, and whether an agent is active. A tab stays the agent's until it is taken over. */
export class Owners {
  readonly onChange = new Listeners();
  readonly ready: Promise<void>;
  readonly driven = new DrivenTabs({
    isAgents: (tabId) => this.ownerOf(tabId) === 'agent',
    claim: (tabId) => this.claim(tabId),
    changed: () => this.onChange.tell(),
  });
  readonly #core: Core;
  readonly #groups: Groups;
  readonly #doubtful: DoubtfulTabs;
  readonly #strays: StrayTabs;
  /** Every tab, with its group. */
  readonly #present = new Map<number, number>();
  readonly #undecided = new Map<number, PromiseWithResolvers<undefined> & { address: string }>();
  #surveyed = false;
  #closing: ReturnType<typeof setTimeout> | undefined;

  constructor(core: Core) {
    this.#core = core;
    this.#groups = new Groups(core, {
      isAgents: (tabId) => this.ownerOf(tabId) === 'agent',
      isNew: (tabId) => this.#undecided.has(tabId),
      cameWithAddress: (tabId) => /^https?:/.test(this.#undecided.get(tabId)?.address ?? ''),
      claim: (tabId) => this.claim(tabId),
    });
    this.#doubtful = new DoubtfulTabs({
      inDoubt: () =>
        [...this.#present].flatMap(([tabId, groupId]) =>
          this.#groups.isInDoubt(groupId) && this.ownerOf(tabId) === 'human' ? tabId : [],
        ),
      claim: (tabId) => this.claim(tabId),
      changed: () => this.#changed(),
    });
    this.#strays = new StrayTabs(core, () =>
      [...this.#present].flatMap(([tabId, groupId]) =>
        this.ownerOf(tabId) === 'agent' && !this.#groups.isAgents(groupId) ? tabId : [],
      ),
    );
    this.#groups.onDoubt.add(() => this.#changed());
    const { tabs, webNavigation, alarms } = browser;
    tabs.onCreated.addListener(core.listener((tab) => this.#created(tab)));
    tabs.onUpdated.addListener(
      core.listener((tabId, { groupId, url }) => {
        if (groupId !== undefined) this.#joined(tabId, groupId);
        if (url !== undefined) this.#moved(tabId, url);
        if (groupId !== undefined || url !== undefined) this.#strays.review();
      }),
    );
    tabs.onRemoved.addListener(
      core.listener((tabId, { isWindowClosing }) => this.#removed(tabId, isWindowClosing)),
    );
    tabs.onReplaced.addListener(core.listener((tabId, oldId) => this.#replaced(tabId, oldId)));
    webNavigation.onCreatedNavigationTarget.addListener(
      core.listener(({ tabId, sourceTabId }) => {
        if (this.ownerOf(sourceTabId) === 'agent') this.claim(tabId);
        else if (this.ownerOf(sourceTabId) === 'taken-over') return this.#leaveToHuman(tabId);
        else if (!this.#undecided.has(sourceTabId)) this.#decided(tabId);
      }),
    );
    alarms.onAlarm.addListener(core.listener(({ name }) => name === IDLE_ALARM && this.#changed()));
    this.ready = core.ready.then(() => this.#survey());
  }

  get agentActive(): boolean {
    const { activity, tabs } = this.#core.memory;
    return !activity.ended && (tabs.size > 0 || Date.now() - activity.lastAt < IDLE_MS);
  }

  /** If the browser closed now, it might restore a tab of the agent's at its next start. */
  get agentTabsRestorable(): boolean {
    return this.#core.memory.tabs.size > 0 || this.#closing !== undefined;
  }

  ownerOf(tabId: number): Owner {
    const { tabs, takenOver } = this.#core.memory;
    return tabs.has(tabId) ? 'agent' : takenOver.has(tabId) ? 'taken-over' : 'human';
  }

  async whenKnown(tabId: number): Promise<Owner> {
    await this.#undecided.get(tabId)?.promise;
    await this.#doubtful.settle(tabId);
    return this.ownerOf(tabId);
  }

  humanTabs(): number[] {
    return [...this.#present.keys()].filter((id) => !this.#undecided.has(id) && this.ownerOf(id) !== 'agent');
  }

  doubtfulTabs(): number[] {
    return this.#doubtful.held();
  }

  /** An agent has done something, just now or `agoMs` ago. */
  noteAgentActivity(agoMs = 0): void {
    const { memory } = this.#core;
    const wasActive = this.agentActive;
    const period = wasActive ? memory.activity.period : `period-${crypto.randomUUID()}`;
    memory.activity = {
      period,
      lastAt: Math.max(memory.activity.lastAt, Date.now() - agoMs),
      ended: false,
    };
    memory.save();
    if (!wasActive) this.#changed();
  }

  agentEnded(): void {
    this.#core.memory.activity.ended = true;
    this.#changed();
  }

  claim(tabId: number): void {
    if (this.ownerOf(tabId) === 'taken-over') return;
    this.noteAgentActivity();
    if (this.ownerOf(tabId) === 'agent') return;
    const { memory } = this.#core;
    // Just after the browser's start, every restored tab looks like the human's.
    const wasHumans = !this.#undecided.has(tabId) && (this.#surveyed || !memory.fresh);
    this.#giveToAgent(tabId, wasHumans);
    this.#groups.agentActedIn(tabId).catch(console.debug);
  }

  #giveToAgent(tabId: number, showsHumansPage = false): void {
    this.#core.memory.tabs.set(tabId, { state: newTabState(showsHumansPage), frameGuards: [] });
    this.#decided(tabId);
  }

  takeOver(tabId: number): void {
    const { tabs, takenOver } = this.#core.memory;
    const url = tabs.get(tabId)?.state.page?.url ?? '';
    if (tabs.delete(tabId)) takenOver.set(tabId, url);
    this.#changed();
  }

  handBack(tabId: number): void {
    if (!this.#core.memory.takenOver.delete(tabId)) return;
    this.noteAgentActivity();
    this.#giveToAgent(tabId);
  }

  /** The tab has inherited the agent's group from one that the human has taken over. */
  async #leaveToHuman(tabId: number): Promise<void> {
    const { memory, debugging } = this.#core;
    const tab = memory.tabs.get(tabId);
    memory.tabs.delete(tabId);
    memory.takenOver.set(tabId, '');
    this.#decided(tabId);
    if (tab && isAttached(tab.state)) await debugging.detach(tabId);
  }

  #changed(): void {
    const { memory } = this.#core;
    memory.save();
    if (this.agentActive && memory.tabs.size === 0) {
      void browser.alarms.create(IDLE_ALARM, { when: memory.activity.lastAt + IDLE_MS + 1000 });
    }
    this.#doubtful.review();
    this.#strays.review();
    this.onChange.tell();
  }

  #decided(tabId: number): void {
    this.#undecided.get(tabId)?.resolve(undefined);
    this.#undecided.delete(tabId);
    this.#changed();
  }

  #created(tab: chrome.tabs.Tab): void {
    const { id, groupId } = tab;
    if (id === undefined) return;
    this.#present.set(id, groupId);
    if (this.ownerOf(id) === 'agent') return;
    this.#undecided.set(id, { ...Promise.withResolvers(), address: tab.pendingUrl ?? tab.url ?? '' });
    setTimeout(() => this.#undecided.has(id) && this.#decided(id), GRACE_MS);
    if (this.#strays.wasAgents(tab)) this.claim(id);
    if (this.driven.mayHaveMade(tab)) setTimeout(() => this.#undecided.has(id) && this.claim(id), OPENER_MS);
    this.#joined(id, groupId);
  }

  #joined(tabId: number, groupId: number): void {
    const inDoubt = [this.#present.get(tabId) ?? groupId, groupId].some((id) => this.#groups.isInDoubt(id));
    this.#present.set(tabId, groupId);
    if (this.#groups.isAgents(groupId)) this.claim(tabId);
    else if (inDoubt) this.#changed();
  }

  /** Where the human goes in a tab that they took over is not noted. */
  #moved(tabId: number, url: string): void {
    const { memory, rules } = this.#core;
    const shown = memory.takenOver.get(tabId);
    if (!shown || withoutFragment(url) === withoutFragment(shown) || rules.atGate(url)) return;
    memory.takenOver.set(tabId, '');
    memory.save();
  }

  #windowClosed(): void {
    clearTimeout(this.#closing);
    this.#closing = setTimeout(() => {
      this.#closing = undefined;
      this.#changed();
    }, CLOSING_MS);
  }

  #removed(tabId: number, withWindow = false): void {
    const { memory } = this.#core;
    if (memory.tabs.has(tabId) && withWindow) this.#windowClosed();
    if (memory.tabs.has(tabId) && !memory.activity.ended) this.noteAgentActivity();
    for (const set of [this.#present, memory.tabs, memory.takenOver]) set.delete(tabId);
    this.#decided(tabId);
  }

  #replaced(tabId: number, oldId: number): void {
    const owner = this.ownerOf(oldId);
    this.#present.set(tabId, this.#present.get(oldId) ?? browser.tabGroups.TAB_GROUP_ID_NONE);
    if (owner === 'agent') this.claim(tabId);
    if (owner === 'taken-over') this.#core.memory.takenOver.set(tabId, '');
    this.#removed(oldId);
  }

  /** Catches up with what happened while the worker was not running. */
  async #survey(): Promise<void> {
    // The agent had tabs when the browser closed, and they may yet be restored.
    if (this.#core.memory.fresh && holdsRestoredTabs(await browser.declarativeNetRequest.getDynamicRules()))
      this.noteAgentActivity();
    await this.#strays.ready;
    for (const tab of await browser.tabs.query({})) {
      const { id, groupId } = tab;
      if (id === undefined) continue;
      this.#present.set(id, groupId);
      if (this.ownerOf(id) === 'human' && this.#strays.wasAgents(tab)) this.claim(id);
      if (this.ownerOf(id) === 'human') this.#joined(id, groupId);
    }
    await this.#groups.survey();
    this.#surveyed = true;
    this.#strays.review();
  }
}
