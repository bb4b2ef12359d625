import { withoutFragment } from '../../policy/address.ts';
import { holdsRestoredTabs } from '../../policy/browser-rules.ts';
import { Listeners } from '../listeners.ts';
import { sleep } from '../sleep.ts';
import type { Core } from './core.ts';
import type { Owner } from './guard-api.ts';

/** How long an agent has to claim a new tab. With the release it stays under a second. */
const GRACE_MS = 800;
const IDLE_MS = 10 * 60 * 1000;
/** A human who types the name "Claude Dubois" passes through the agent's title on the way. */
const TYPING_MS = 3000;
/** A window that closes may be the beginning of the browser's end. */
const CLOSING_MS = 20_000;
const IDLE_ALARM = 'agent-idle';

/** "Claude", "Claude (MCP)" or "⏳Claude", but not a human's group for their ancestor Claude Dubois. */
const AGENT_GROUP = /^[^\p{L}\p{N}]*Claude(?: \(MCP\))?$/u;

/** Whose tab each is, and whether an agent is active. A tab stays the agent's until it is taken over. */
export class Owners {
  readonly onChange = new Listeners();
  readonly ready: Promise<void>;
  readonly #core: Core;
  readonly #present = new Set<number>();
  readonly #undecided = new Map<number, PromiseWithResolvers<undefined>>();
  #closing: ReturnType<typeof setTimeout> | undefined;

  constructor(core: Core) {
    this.#core = core;
    const { tabs, tabGroups, webNavigation, alarms } = chrome;
    tabs.onCreated.addListener(core.listener((tab) => this.#created(tab)));
    tabs.onUpdated.addListener(
      core.listener((tabId, { groupId, url }) => {
        if (groupId !== undefined) this.#joined(tabId, groupId);
        if (url !== undefined) this.#moved(tabId, url);
      }),
    );
    tabs.onRemoved.addListener(
      core.listener((tabId, { isWindowClosing }) => this.#removed(tabId, isWindowClosing)),
    );
    tabs.onReplaced.addListener(core.listener((tabId, oldId) => this.#replaced(tabId, oldId)));
    tabGroups.onCreated.addListener(core.listener((group) => this.#titled(group)));
    tabGroups.onUpdated.addListener(core.listener((group) => this.#titled(group)));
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
    return !activity.ended && (tabs.size > 0 || Date.now() - activity.lastSign < IDLE_MS);
  }

  /** If the browser closed now, it might restore a tab of the agent's at its next start. */
  get agentTabsRestorable(): boolean {
    return this.#core.memory.tabs.size > 0 || this.#closing !== undefined;
  }

  /** A tab is so new that the agent may yet claim it. */
  get mayClaimNewTab(): boolean {
    return this.agentActive && this.#undecided.size > 0;
  }

  ownerOf(tabId: number): Owner {
    const { tabs, takenOver } = this.#core.memory;
    return tabs.has(tabId) ? 'agent' : takenOver.has(tabId) ? 'taken-over' : 'human';
  }

  async whenKnown(tabId: number): Promise<Owner> {
    await this.#undecided.get(tabId)?.promise;
    return this.ownerOf(tabId);
  }

  humanTabs(): number[] {
    return [...this.#present].filter((id) => !this.#undecided.has(id) && this.ownerOf(id) !== 'agent');
  }

  /** An agent has done something, just now or `agoMs` ago. */
  sign(agoMs = 0): void {
    const { memory } = this.#core;
    const wasActive = this.agentActive;
    const period = wasActive ? memory.activity.period : `period-${crypto.randomUUID()}`;
    memory.activity = {
      period,
      lastSign: Math.max(memory.activity.lastSign, Date.now() - agoMs),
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
    this.sign();
    if (this.ownerOf(tabId) === 'agent') return;
    this.#core.memory.tabs.set(tabId, { attached: false, watched: false, sentries: [] });
    this.#decided(tabId);
    this.#claimUntitledGroupOf(tabId).catch(console.debug);
  }

  takeOver(tabId: number): void {
    const { tabs, takenOver } = this.#core.memory;
    const url = tabs.get(tabId)?.page?.url ?? '';
    if (tabs.delete(tabId)) takenOver.set(tabId, url);
    this.#changed();
  }

  handBack(tabId: number): void {
    if (this.#core.memory.takenOver.delete(tabId)) this.claim(tabId);
  }

  /** The tab has inherited the agent's group from one that the human has taken over. */
  async #leaveToHuman(tabId: number): Promise<void> {
    const { memory, debugging } = this.#core;
    const attached = memory.tabs.get(tabId)?.attached;
    memory.tabs.delete(tabId);
    memory.takenOver.set(tabId, '');
    this.#decided(tabId);
    if (attached) await debugging.detach(tabId);
  }

  #changed(): void {
    const { memory } = this.#core;
    memory.save();
    if (this.agentActive && memory.tabs.size === 0) {
      void chrome.alarms.create(IDLE_ALARM, { when: memory.activity.lastSign + IDLE_MS + 1000 });
    }
    this.onChange.tell();
  }

  #decided(tabId: number): void {
    this.#undecided.get(tabId)?.resolve(undefined);
    this.#undecided.delete(tabId);
    this.#changed();
  }

  #created({ id, groupId }: chrome.tabs.Tab): void {
    if (id === undefined) return;
    this.#present.add(id);
    if (this.ownerOf(id) === 'agent') return;
    this.#undecided.set(id, Promise.withResolvers());
    setTimeout(() => this.#undecided.has(id) && this.#decided(id), GRACE_MS);
    this.#joined(id, groupId);
  }

  #joined(tabId: number, groupId: number): void {
    if (this.#core.memory.groups.has(groupId)) this.claim(tabId);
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
    if (memory.tabs.has(tabId) && !memory.activity.ended) this.sign();
    for (const set of [this.#present, memory.tabs, memory.takenOver]) set.delete(tabId);
    this.#decided(tabId);
  }

  #replaced(tabId: number, oldId: number): void {
    const owner = this.ownerOf(oldId);
    this.#present.add(tabId);
    if (owner === 'agent') this.claim(tabId);
    if (owner === 'taken-over') this.#core.memory.takenOver.set(tabId, '');
    this.#removed(oldId);
  }

  async #titled({ id, title = '' }: chrome.tabGroups.TabGroup): Promise<void> {
    if (!AGENT_GROUP.test(title) || this.#core.memory.groups.has(id)) return;
    if (title === 'Claude' && (await this.#holdsHumanTabs(id))) {
      await sleep(TYPING_MS);
      if (!AGENT_GROUP.test((await chrome.tabGroups.get(id)).title ?? '')) return;
    }
    await this.#claimGroup(id);
  }

  async #holdsHumanTabs(groupId: number): Promise<boolean> {
    const members = await chrome.tabs.query({ groupId });
    return members.some(({ id }) => id !== undefined && this.humanTabs().includes(id));
  }

  async #claimGroup(groupId: number): Promise<void> {
    const { memory } = this.#core;
    if (memory.groups.has(groupId)) return;
    memory.groups.add(groupId);
    memory.save();
    for (const { id } of await chrome.tabs.query({ groupId })) if (id !== undefined) this.claim(id);
  }

  /** The agent's group may have no title. One that the human has named stays theirs. */
  async #claimUntitledGroupOf(tabId: number): Promise<void> {
    const { groupId } = await chrome.tabs.get(tabId);
    if (groupId === chrome.tabGroups.TAB_GROUP_ID_NONE || (await chrome.tabGroups.get(groupId)).title) return;
    if (!(await this.#holdsHumanTabs(groupId))) await this.#claimGroup(groupId);
  }

  /** Catches up with what happened while the worker was not running. */
  async #survey(): Promise<void> {
    // The agent had tabs when the browser closed, and they may yet be restored.
    if (this.#core.memory.fresh && holdsRestoredTabs(await chrome.declarativeNetRequest.getDynamicRules()))
      this.sign();
    const [tabs, groups] = await Promise.all([chrome.tabs.query({}), chrome.tabGroups.query({})]);
    for (const { id, groupId } of tabs) {
      if (id === undefined) continue;
      this.#present.add(id);
      if (this.ownerOf(id) === 'human') this.#joined(id, groupId);
    }
    const agents = groups.filter(({ title = '' }) => AGENT_GROUP.test(title));
    await Promise.all(agents.map(({ id }) => this.#claimGroup(id)));
  }
}
