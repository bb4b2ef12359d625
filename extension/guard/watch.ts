import { Listeners } from '../listeners.ts';
import { sleep } from '../sleep.ts';
import type { Core } from './core.ts';
import type { NetRules } from './net-rules.ts';
import type { Owners } from './owners.ts';

/** A page that commits while the debugger is being attached makes that fail. */
const ATTACH_TRIES = 3;
const STUCK_MS = 5000;

/**
 * Brings each of the agent's tabs under our debugger. Until then Chrome's own rules keep it from
 * every archive. The debugger does not see a navigation that began before it was attached, so a tab
 * counts as watched only once that navigation is over.
 */
export class Watch {
  /** The debugger has been attached to a tab that shows this address. */
  readonly onAttached = new Listeners<[tabId: number, url: string]>();
  readonly #core: Core;
  readonly #netRules: NetRules;
  readonly #attaching = new Map<number, Promise<void>>();

  readonly #navigating = new Set<number>();

  constructor(core: Core, owners: Owners, netRules: NetRules) {
    this.#core = core;
    this.#netRules = netRules;
    const { debugging, memory } = core;

    debugging.prepare(async (target) => {
      const tab = memory.tabs.get(target.tabId);
      const [{ frameTree }] = await Promise.all([
        debugging.send<{ frameTree: { frame: { id: string } } }>(target, 'Page.getFrameTree'),
        // A site's service worker would carry requests past every rule.
        debugging.send(target, 'Network.setBypassServiceWorker', { bypass: true }),
        debugging.send(target, 'Fetch.enable', { patterns: [{ urlPattern: 'http*' }] }),
        !target.sessionId && debugging.send(target, 'Page.setPrerenderingAllowed', { isAllowed: false }),
      ]);
      if (tab && !target.sessionId) tab.mainFrame = frameTree.frame.id;
    });
    debugging.onDetach.add(core.listener((tabId) => this.#lost(tabId)));

    const ended = core.listener(({ tabId, frameId }: { tabId: number; frameId: number }) => {
      if (frameId !== 0) return;
      this.#navigating.delete(tabId);
      return memory.tabs.get(tabId)?.watched === false && this.ensure(tabId);
    });
    const { webNavigation } = chrome;
    webNavigation.onBeforeNavigate.addListener(
      core.listener(({ tabId, frameId }) => frameId === 0 && this.#navigating.add(tabId)),
    );
    webNavigation.onCommitted.addListener(ended);
    webNavigation.onErrorOccurred.addListener(ended);
    chrome.tabs.onRemoved.addListener((tabId) => this.#navigating.delete(tabId));

    const ensureAll = core.listener(() =>
      Promise.all([...memory.tabs].map(async ([tabId, tab]) => tab.watched || this.ensure(tabId))),
    );
    core.listener(() => this.#unstick())();
    owners.onChange.add(ensureAll);
    ensureAll();
  }

  /** Says whether the tab is watched now, with Chrome's rules in step. */
  async ensure(tabId: number): Promise<boolean> {
    const tab = this.#core.memory.tabs.get(tabId);
    if (!tab) return false;
    if (!tab.attached) {
      const attaching =
        this.#attaching.get(tabId) ?? this.#attach(tabId).finally(() => this.#attaching.delete(tabId));
      this.#attaching.set(tabId, attaching);
      await attaching;
    }
    if (!tab.watched) {
      const { pendingUrl } = await chrome.tabs.get(tabId);
      if (tab.attached && pendingUrl === undefined && !this.#navigating.has(tabId)) tab.watched = true;
    }
    this.#core.memory.save();
    await this.#netRules.sync();
    return tab.watched;
  }

  /**
   * The debugger has seen a page request of this tab, which has replaced any earlier navigation.
   * Says whether the tab is watched now. It cannot wait for an attachment that is under way, since
   * Chrome holds a tab's commands back until its page request has ended.
   */
  async confirm(tabId: number): Promise<boolean> {
    const tab = this.#core.memory.tabs.get(tabId);
    if (!tab?.attached) return false;
    tab.watched = true;
    this.#core.memory.save();
    await this.#netRules.sync();
    return true;
  }

  async #attach(tabId: number): Promise<void> {
    const { debugging, memory } = this.#core;
    for (let tries = 0; tries < ATTACH_TRIES && memory.tabs.has(tabId); tries++) {
      const attached = await debugging.attach(tabId).then(() => true, console.debug);
      const { url = '' } = await chrome.tabs.get(tabId);
      const tab = memory.tabs.get(tabId);
      if (attached && !tab) await debugging.detach(tabId);
      if (attached && tab) {
        tab.attached = true;
        this.onAttached.tell(tabId, url);
      }
      // Chrome keeps its own pages from every extension. The tab's next page gives a new chance.
      if (attached === true || url.startsWith('chrome')) return;
    }
  }

  /** A request that was paused for a worker which then stopped would stay paused for good. */
  async #unstick(): Promise<void> {
    const { memory, debugging } = this.#core;
    const silent = new Set([...memory.tabs].flatMap(([tabId, tab]) => (tab.attached ? tabId : [])));
    const stop = debugging.on('Fetch.requestPaused', ({ tabId }) => silent.delete(tabId));
    const loading = async (): Promise<number[]> =>
      (await chrome.tabs.query({ status: 'loading' })).flatMap(({ id }) => id ?? []);
    const before = await loading();
    await sleep(STUCK_MS);
    const stuck = (await loading()).filter(
      (id) => before.includes(id) && silent.has(id) && memory.tabs.has(id),
    );
    stop();
    await Promise.all(stuck.map((tabId) => debugging.send({ tabId }, 'Page.stopLoading')));
  }

  async #lost(tabId: number): Promise<void> {
    const tab = this.#core.memory.tabs.get(tabId);
    if (tab) Object.assign(tab, { attached: false, watched: false, sentries: [] });
    this.#core.memory.save();
    await this.#netRules.sync();
  }
}
