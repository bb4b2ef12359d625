import { Listeners } from '../listeners.ts';
import { ForeignFrames } from './foreign-frames.ts';

/** A tab's own page, or with a `sessionId` one of its workers or of its frames from another site. */
export interface Target {
  tabId: number;
  sessionId?: string | undefined;
}

const AUTO_ATTACH = {
  autoAttach: true,
  waitForDebuggerOnStart: true,
  flatten: true,
  // A worker waits for the debugger even if it is left out here, and then nobody could let it run.
  filter: [{ type: 'iframe' }, { type: 'worker' }, { type: 'worklet' }],
};

const DOMAINS = { page: ['Page', 'Runtime', 'Network'], worker: ['Network'] };

type Kind = keyof typeof DOMAINS;
type Preparation = (target: Target) => Promise<unknown>;

interface Attached {
  sessionId: string;
  targetInfo: { type: string };
}

/** Our debugger, which is attached to the agent's tabs and never to the human's. */
export class Debugging {
  /**
   * The tab was taken over or the human cancelled the debugging. Or else it was done `byChrome`: the
   * tab was closed, or shows something that Chrome keeps from debuggers.
   */
  readonly onDetach = new Listeners<[tabId: number, byChrome: boolean]>();
  readonly #events = new Map<string, Listeners<[Target, never]>>();
  readonly #preparations: Record<Kind, Preparation[]> = { page: [], worker: [] };
  readonly #foreignFrames = new ForeignFrames();

  constructor() {
    chrome.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
      if (tabId !== undefined) this.#events.get(method)?.tell({ tabId, sessionId }, params as never);
    });
    chrome.debugger.onDetach.addListener(
      ({ tabId }, reason) => tabId !== undefined && this.onDetach.tell(tabId, reason === 'target_closed'),
    );
    this.on('Target.attachedToTarget', ({ tabId }, { sessionId, targetInfo }: Attached) => {
      const target = { tabId, sessionId };
      // What cannot be prepared has gone, or else must not run.
      this.#prepareChild(target, targetInfo.type)
        .then(() => this.send(target, 'Runtime.runIfWaitingForDebugger'))
        .catch(() => undefined);
    });
  }

  async send<Result = unknown>(
    target: Target,
    method: string,
    params: Record<string, unknown> = {},
  ): Promise<Result> {
    const command = (): Promise<unknown> => chrome.debugger.sendCommand(target, method, params);
    return (await this.#foreignFrames.past(target.tabId, command)) as Result;
  }

  /** The listener states the shape of the event's parameters. Returns the function that ends the listening. */
  on(method: string, listener: (target: Target, params: never) => void): () => void {
    const listeners = this.#events.get(method) ?? new Listeners<[Target, never]>();
    this.#events.set(method, listeners);
    return listeners.add(listener);
  }

  /**
   * Runs on each page and frame before it may load anything, with the Page, Runtime and Network domains
   * being enabled. Register at the worker's start.
   */
  prepare(preparation: Preparation): void {
    this.#preparations.page.push(preparation);
  }

  /** Likewise on each worker that a page starts, with the Network domain. Its requests pause in the page. */
  prepareWorker(preparation: Preparation): void {
    this.#preparations.worker.push(preparation);
  }

  /** A worklet needs nothing: it can ask only for its own modules, which its page fetches. */
  async #prepareChild(target: Target, type: string): Promise<void> {
    if (type === 'iframe') await this.#prepare(target, 'page');
    if (type === 'worker') await this.#prepare(target, 'worker');
  }

  async #prepare(target: Target, kind: Kind): Promise<void> {
    await Promise.all([
      ...DOMAINS[kind].map((domain) => this.send(target, `${domain}.enable`)),
      ...this.#preparations[kind].map((preparation) => preparation(target)),
      this.send(target, 'Target.setAutoAttach', AUTO_ATTACH),
    ]);
  }

  /** Fails on a tab that Chrome keeps from extensions, such as its own new-tab page. */
  async attach(tabId: number): Promise<void> {
    await this.#foreignFrames.past(tabId, () => chrome.debugger.attach({ tabId }, '1.3'));
    await this.#prepare({ tabId }, 'page').catch(async (error: unknown) => {
      await this.detach(tabId);
      throw error;
    });
  }

  async detach(tabId: number): Promise<void> {
    await this.#foreignFrames.past(tabId, () => chrome.debugger.detach({ tabId })).catch(() => undefined);
    this.onDetach.tell(tabId, false);
  }
}
