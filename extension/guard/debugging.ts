import type { ProtocolMapping } from 'devtools-protocol/types/protocol-mapping.js';
import { messageOf } from '../../protocol/errors.ts';
import { browser } from '../platform/browser.ts';
import { Listeners } from '../platform/listeners.ts';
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

const DOMAINS = { page: ['Page', 'Runtime', 'Network'], worker: ['Network'] } as const;

type Kind = keyof typeof DOMAINS;
type Preparation = (target: Target) => Promise<unknown>;

type Commands = ProtocolMapping.Commands;
export type Command = keyof Commands;
export type ParamsOf<Method extends Command> = Commands[Method]['paramsType'][0];
export type ResultOf<Method extends Command> = Commands[Method]['returnType'];
export type DebuggerEvent = keyof ProtocolMapping.Events;
export type NewsOf<Event extends DebuggerEvent> = ProtocolMapping.Events[Event][0];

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
    browser.debugger.onEvent.addListener(({ tabId, sessionId }, method, params) => {
      if (tabId !== undefined) this.#events.get(method)?.tell({ tabId, sessionId }, params as never);
    });
    browser.debugger.onDetach.addListener(
      ({ tabId }, reason) => tabId !== undefined && this.onDetach.tell(tabId, reason === 'target_closed'),
    );
    this.on('Target.attachedToTarget', ({ tabId }, { sessionId, targetInfo }) => {
      const target = { tabId, sessionId };
      // What cannot be prepared has gone, or else must not run.
      this.#prepareChild(target, targetInfo.type)
        .then(() => this.send(target, 'Runtime.runIfWaitingForDebugger'))
        .catch(() => undefined);
    });
  }

  async send<Method extends Command>(
    target: Target,
    method: Method,
    params?: ParamsOf<Method>,
  ): Promise<ResultOf<Method>> {
    const command = (): Promise<unknown> => browser.debugger.sendCommand(target, method, { ...params });
    return (await this.#foreignFrames.past(target.tabId, command)) as ResultOf<Method>;
  }

  /** Returns the function that ends the listening. */
  on<Event extends DebuggerEvent>(
    method: Event,
    listener: (target: Target, news: NewsOf<Event>) => void,
  ): () => void {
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
    await this.#foreignFrames
      .past(tabId, () => browser.debugger.attach({ tabId }, '1.3'))
      .catch((error: unknown) => {
        // A worker that was stopped in the midst of this has left it attached.
        if (!messageOf(error).includes('already attached')) throw error;
      });
    await this.#prepare({ tabId }, 'page').catch(async (error: unknown) => {
      await this.detach(tabId);
      throw error;
    });
  }

  async detach(tabId: number): Promise<void> {
    await this.#foreignFrames.past(tabId, () => browser.debugger.detach({ tabId })).catch(() => undefined);
    this.onDetach.tell(tabId, false);
  }
}
