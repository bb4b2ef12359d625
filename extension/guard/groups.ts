import { browser } from '../platform/browser.ts';
import { Listeners } from '../platform/listeners.ts';
import type { Core } from './core.ts';
import { isAgentsTitle, wasTyped, withoutSign } from './group-titles.ts';
import { keep, recall } from './lasting-store.ts';
import type { GroupOwner } from './memory.ts';

type Group = chrome.tabGroups.TabGroup;

/** An agent that has named a group acts in it soon. */
const DOUBT_MS = 10 * 60 * 1000;
/** A group that goes may be the beginning of the browser's end. */
const CLOSING_MS = 20_000;

/** What the groups need to know of their tabs. */
interface Tabs {
  isAgents(tabId: number): boolean;
  /** Made a moment ago, and with no owner yet. */
  isNew(tabId: number): boolean;
  /** It is new, and had an address when it was made. By now an agent's may have one too. */
  cameWithAddress(tabId: number): boolean;
  claim(tabId: number): void;
}

/** Chrome gives a restored group a new id, and keeps only these. */
const nameOf = ({ title = '', color }: Group): string => `${color} ${withoutSign(title)}`;

/** Whose each tab group is. One that was the agent's stays so under any later title. */
export class Groups {
  readonly onDoubt = new Listeners();
  readonly #core: Core;
  readonly #tabs: Tabs;
  readonly #titles = new Map<number, string>();
  /** The names of the agent's groups when the worker last ran. */
  readonly #earlier = recall('groups').catch(() => undefined);

  constructor(core: Core, tabs: Tabs) {
    this.#core = core;
    this.#tabs = tabs;
    const { onCreated, onUpdated, onRemoved } = browser.tabGroups;
    for (const event of [onCreated, onUpdated])
      event.addListener(core.listener((group) => this.#titled(group)));
    onRemoved.addListener(({ id }) => {
      if (this.isAgents(id))
        setTimeout(
          core.listener(() => this.#keepNames()),
          CLOSING_MS,
        );
    });
  }

  isAgents(groupId: number): boolean {
    return this.#core.memory.groups.get(groupId) === 'agent';
  }

  /** A program has named the group, and it may have been the agent. */
  isInDoubt(groupId: number): boolean {
    const known = this.#core.memory.groups.get(groupId);
    return typeof known === 'object' && Date.now() < known.inDoubtUntil;
  }

  /** Catches up with the groups that were made while the worker was not running. */
  async survey(): Promise<void> {
    for (const group of await browser.tabGroups.query({})) {
      if (this.#core.memory.groups.get(group.id) !== 'human' && (await this.#hasAgentsName(group)))
        await this.#claim(group.id);
    }
  }

  /** The agent has acted in this tab, and it acts only in a group of its own. */
  async agentActedIn(tabId: number): Promise<void> {
    const { groupId } = await browser.tabs.get(tabId);
    if (groupId === browser.tabGroups.TAB_GROUP_ID_NONE || this.#isSettled(groupId)) return;
    const members = await this.#membersOf(groupId);
    if (members.every((id) => this.#tabs.isAgents(id) || this.#tabs.isNew(id))) await this.#claim(groupId);
    else await this.#doubt(groupId);
  }

  #isSettled(groupId: number): boolean {
    return typeof this.#core.memory.groups.get(groupId) === 'string';
  }

  async #hasAgentsName(group: Group): Promise<boolean> {
    if (!group.title) return false;
    return isAgentsTitle(group.title) || (await this.#earlier)?.includes(nameOf(group)) === true;
  }

  async #titled(group: Group): Promise<void> {
    const { id, title = '' } = group;
    const before = this.#titles.get(id) ?? '';
    this.#titles.set(id, title);
    if (this.isAgents(id)) return this.#keepNames();
    if (this.#isSettled(id) || title === before) return;
    if (wasTyped(before, title)) {
      this.#note(id, 'human');
      return;
    }
    if (await this.#hasAgentsName(group)) return this.#claim(id);

    const [only, ...others] = await this.#membersOf(id);
    if (only === undefined || others.length > 0) return;
    if (this.#tabs.isAgents(only)) return this.#claim(id);
    // A group that Chrome restores comes with new tabs that have their addresses.
    if (!this.#tabs.cameWithAddress(only)) await this.#doubt(id);
  }

  async #membersOf(groupId: number): Promise<number[]> {
    return (await browser.tabs.query({ groupId })).flatMap(({ id }) => id ?? []);
  }

  async #doubt(groupId: number): Promise<void> {
    if ((await this.#core.agentInstalled()) && !this.#isSettled(groupId))
      this.#note(groupId, { inDoubtUntil: Date.now() + DOUBT_MS });
  }

  #note(groupId: number, owner: GroupOwner): void {
    this.#core.memory.groups.set(groupId, owner);
    this.#core.memory.save();
    this.onDoubt.tell();
  }

  async #claim(groupId: number): Promise<void> {
    if (this.isAgents(groupId)) return;
    this.#note(groupId, 'agent');
    for (const id of await this.#membersOf(groupId)) this.#tabs.claim(id);
    this.#keepNames().catch(console.debug);
  }

  async #keepNames(): Promise<void> {
    const [groups] = await Promise.all([browser.tabGroups.query({}), this.#earlier]);
    await keep('groups', groups.filter(({ id }) => this.isAgents(id)).map(nameOf));
  }
}
