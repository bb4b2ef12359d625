import { parseAddress } from '../../policy/address.ts';
import { lastingRules, sessionRules } from '../../policy/browser-rules.ts';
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

  async #install(): Promise<void> {
    await this.#owners.ready;
    const { memory, rules } = this.#core;
    const agents = (watched: boolean): number[] =>
      [...memory.tabs].flatMap(([id, tab]) => (tab.watched === watched ? id : []));
    const session = sessionRules(rules.book, {
      agentActive: this.#owners.agentActive,
      human: this.#owners.humanTabs(),
      watched: agents(true),
      unwatched: agents(false),
      agentHosts: [
        ...new Set(
          [...memory.tabs.values()].flatMap(({ page }) => parseAddress(page?.url ?? '')?.host ?? []),
        ),
      ].sort(),
    });
    await this.#replace('session', session, (update) =>
      chrome.declarativeNetRequest.updateSessionRules(update),
    );
    await this.#replace('lasting', lastingRules(rules.book, this.#owners.agentAbout), (update) =>
      chrome.declarativeNetRequest.updateDynamicRules(update),
    );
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
