import { Listeners } from '../listeners.ts';
import { sleep } from '../sleep.ts';
import type { Core } from './core.ts';
import type { AgentTab } from './memory.ts';
import { NavigationEnds } from './navigation-ends.ts';
import type { NetRules } from './net-rules.ts';
import type { Owners } from './owners.ts';

/** A page that commits while the debugger is being attached makes that fail. */
const ATTACH_TRIES = 3;
const STUCK_MS = 5000;
const LOOK_AGAIN_MS = 250;

const isHolding = ({ page }: AgentTab): boolean => page?.holdMs !== undefined && !page.resumed;

/**
 * Brings each of the agent's tabs under our debugger. Until then Chrome's own rules keep it from
 * every archive. The debugger does not see a navigation that began before it was attached, so a tab
 * counts as watched only once that navigation is over.
 */
export class Watch {
  /** The debugger has been attached to a tab that shows this address. */
  readonly onAttached = new Listeners<[tabId: number, url: string]>();
  readonly #core: Core;
  readonly #owners: Owners;
  readonly #netRules: NetRules;
  readonly #attaching = new Map<number, Promise<void>>();
  /** The last try to attach to these failed, as it does on Chrome's new-tab page. */
  readonly #outOfReach = new WeakSet<AgentTab>();
  readonly #later = new Set<number>();
  readonly #ends = new NavigationEnds();

  constructor(core: Core, owners: Owners, netRules: NetRules) {
    this.#core = core;
    this.#owners = owners;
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
    debugging.onDetach.add(core.listener((tabId, byChrome) => this.#lost(tabId, byChrome)));

    const goOn = core.listener(
      (tabId: number) => memory.tabs.get(tabId)?.watched === false && this.ensure(tabId),
    );
    this.#ends.onEnd.add(goOn);
    chrome.tabs.onUpdated.addListener((tabId, { status }) => status && goOn(tabId));
    chrome.tabs.onCreated.addListener(core.listener(() => this.#listenIfNeeded()));
    // Chrome remembers the listeners of a worker that was stopped, until they are added and removed again.
    this.#ends.listen(true);

    const ensureAll = core.listener(() => {
      this.#listenIfNeeded();
      for (const tabId of memory.tabs.keys()) goOn(tabId);
    });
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
      this.#noteReach(tab);
    }
    if (!tab.watched && (await this.#ends.hasEnded(tabId)) && tab.attached) tab.watched = true;
    if (tab.attached && !tab.watched) this.#ensureLater(tabId);
    await this.#changed();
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
    await this.#changed();
    return true;
  }

  /** A tab also counts as loading while one of its frames does, and of that end Chrome gives no word. */
  #ensureLater(tabId: number): void {
    if (this.#later.has(tabId)) return;
    this.#later.add(tabId);
    setTimeout(
      this.#core.listener(() => this.#later.delete(tabId) && this.ensure(tabId)),
      LOOK_AGAIN_MS,
    );
  }

  #noteReach(tab: AgentTab): void {
    if (tab.attached) this.#outOfReach.delete(tab);
    else this.#outOfReach.add(tab);
  }

  #changed(): Promise<void> {
    this.#core.memory.save();
    this.#listenIfNeeded();
    return this.#netRules.sync();
  }

  #listenIfNeeded(): void {
    const awaited = [...this.#core.memory.tabs.values()].some(
      (tab) => !tab.watched && !this.#outOfReach.has(tab),
    );
    this.#ends.listen(awaited || this.#owners.mayClaimNewTab);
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
    const silent = new Set(
      [...memory.tabs].flatMap(([tabId, tab]) => (tab.attached && !isHolding(tab) ? tabId : [])),
    );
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

  async #lost(tabId: number, byChrome: boolean): Promise<void> {
    const tab = this.#core.memory.tabs.get(tabId);
    const atRest = tab?.watched === true && !tab.next;
    if (tab) Object.assign(tab, { attached: false, watched: false, sentries: [] });
    const changed = this.#changed();
    if (atRest) this.#ends.noteEnded(tabId);
    // Chrome drops every debugger from a tab as another extension's frame enters it.
    await Promise.all([changed, byChrome && this.ensure(tabId)]);
  }
}
