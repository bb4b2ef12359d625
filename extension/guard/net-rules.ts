import { parseAddress } from '../../policy/address.ts';
import { lastingRules, rulesPastGates, sessionRules } from '../../policy/browser-rules.ts';
import type { BrowserRule } from '../../policy/browser-rules.ts';
import type { Core } from './core.ts';
import type { Owners } from './owners.ts';

/** More than either list ever holds. */
const ALL_IDS = Array.from({ length: 64 }, (_, index) => index + 1);

function replacing(rules: BrowserRule[]): chrome.declarativeNetRequest.UpdateRuleOptions {
  return { removeRuleIds: ALL_IDS, addRules: rules.map((rule, index) => ({ ...rule, id: index + 1 })) };
}

/** Keeps Chrome's own request rules in step with the rulebook and with whose tab is whose. */
export class NetRules {
  readonly #core: Core;
  readonly #owners: Owners;
  readonly #installed = { session: '', lasting: '' };
  readonly #ledPast = new Set<number>();
  #queue: Promise<void> = Promise.resolve();

  constructor(core: Core, owners: Owners) {
    this.#core = core;
    this.#owners = owners;
    owners.onChange.add(core.listener(() => this.sync()));
    core.listener(() => this.sync())();
  }

  /** Ends when Chrome holds rules at least as new as this call. */
  sync(): Promise<void> {
    const install = (): Promise<void> => this.#install();
    return (this.#queue = this.#queue.then(install, install));
  }

  /** From now on, the human's tab is led past the gate, which need not be there any more. */
  leadPastGate(tabId: number): Promise<void> {
    this.#ledPast.add(tabId);
    return this.sync();
  }

  async #install(): Promise<void> {
    await this.#owners.ready;
    const { memory, rules } = this.#core;
    const agents = (watched: boolean): number[] =>
      [...memory.tabs].flatMap(([id, tab]) => (tab.watched === watched ? id : []));
    const human = this.#owners.humanTabs();
    const ledPast = human.filter((id) => this.#ledPast.has(id));
    const session = sessionRules(rules.book, {
      agentActive: this.#owners.agentActive,
      human,
      watched: agents(true),
      unwatched: agents(false),
      agentHosts: [
        ...new Set(
          [...memory.tabs.values()].flatMap(({ page }) => parseAddress(page?.url ?? '')?.host ?? []),
        ),
      ].sort(),
    });
    await this.#replace('session', [...session, ...rulesPastGates(rules.gates, ledPast)], (update) =>
      chrome.declarativeNetRequest.updateSessionRules(update),
    );
    // These go to the disk. A full one must not keep a tab waiting at the gate.
    await this.#replace('lasting', lastingRules(rules.book, this.#owners.agentTabsRestorable), (update) =>
      chrome.declarativeNetRequest.updateDynamicRules(update),
    ).catch(console.debug);
  }

  async #replace(
    list: 'session' | 'lasting',
    rules: BrowserRule[],
    update: (options: chrome.declarativeNetRequest.UpdateRuleOptions) => Promise<void>,
  ): Promise<void> {
    const text = JSON.stringify(rules);
    if (text === this.#installed[list]) return;
    await update(replacing(rules));
    this.#installed[list] = text;
  }
}
