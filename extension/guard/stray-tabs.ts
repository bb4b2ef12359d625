import { browser } from '../platform/browser.ts';
import type { Core } from './core.ts';
import { keep, recall } from './lasting-store.ts';
import type { Stray } from './lasting-store.ts';

type Tab = chrome.tabs.Tab;

/** After a crash, Chrome restores nothing until the human says so. */
const RESTORING_MS = 10 * 60 * 1000;
/** A window that closes may be the beginning of the browser's end. */
const CLOSING_MS = 20_000;

/**
 * Chrome gives a restored tab a new id. An agent's tab outside its groups, such as a popup or one whose
 * group has dissolved, is therefore known by its address.
 */
export class StrayTabs {
  /** Await it before the first `wasAgents`. */
  readonly ready: Promise<void>;
  readonly #core: Core;
  readonly #ids: () => number[];
  readonly #until = Date.now() + RESTORING_MS;
  /** Those of the browser's last run that have not come back. */
  #awaited: Stray[] = [];
  #kept: Stray[] = [];
  #closing: ReturnType<typeof setTimeout> | undefined;
  #queue: Promise<void>;

  /** `ids` gives the agent's tabs that are in none of its groups. */
  constructor(core: Core, ids: () => number[]) {
    this.#core = core;
    this.#ids = ids;
    browser.tabs.onRemoved.addListener((_, { isWindowClosing }) => isWindowClosing && this.#windowCloses());
    for (const event of [browser.tabs.onMoved, browser.tabs.onAttached])
      event.addListener(() => this.review());
    this.ready = this.#queue = Promise.all([recall('strays').catch(() => undefined), core.ready]).then(
      ([kept = []]) => {
        this.#kept = kept;
        if (core.memory.fresh) this.#awaited = [...kept];
      },
    );
  }

  /** Says so once for each tab that was kept. A tab that is newly opened bears no address until it has loaded. */
  wasAgents(tab: Tab): boolean {
    const url = this.#addressOf(tab);
    const at = this.#awaited.findIndex(
      (stray) => stray.url === url && (stray.index ?? tab.index) === tab.index,
    );
    return Date.now() < this.#until && at !== -1 && this.#awaited.splice(at, 1).length > 0;
  }

  /** Call it when a tab has changed its owner, group or address. */
  review(): void {
    this.#queue = this.#queue.then(() => this.#keep()).catch(console.debug);
  }

  /** Meanwhile no tab is forgotten. */
  #windowCloses(): void {
    clearTimeout(this.#closing);
    this.#closing = setTimeout(() => {
      this.#closing = undefined;
      this.review();
    }, CLOSING_MS);
  }

  #addressOf({ url = '' }: Tab): string {
    return this.#core.rules.atGate(url)?.url ?? url;
  }

  async #keep(): Promise<void> {
    const ids = this.#ids();
    const tabs = ids.length > 0 ? await browser.tabs.query({}) : [];
    const isAgents = ({ id }: Tab): boolean => id !== undefined && this.#core.memory.tabs.has(id);
    const strays = tabs.flatMap((tab): Stray[] => {
      const url = this.#addressOf(tab);
      if (!ids.includes(tab.id ?? -1) || !/^https?:/.test(url)) return [];
      const humanHasIt = tabs.some((other) => !isAgents(other) && this.#addressOf(other) === url);
      return [humanHasIt ? { url, index: tab.index } : { url }];
    });
    const before = this.#kept;
    const now = this.#closing
      ? [...before, ...strays.filter(({ url }) => before.every((old) => old.url !== url))]
      : strays;
    if (JSON.stringify(now) !== JSON.stringify(before)) await keep('strays', (this.#kept = now));
  }
}
