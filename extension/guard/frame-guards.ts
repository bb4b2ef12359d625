import { step, tell } from '../../policy/advice.ts';
import { parseAddress } from '../../policy/address.ts';
import type { Input } from '../../policy/turn-taking.ts';
import type { Failure } from '../../protocol/errors.ts';
import { Listeners } from '../platform/listeners.ts';
import type { Core } from './core.ts';
import type { Target } from './debugging.ts';
import type { GuardApi } from './guard-api.ts';
import { ORDER, REPORT, WORLD } from './in-page/names.ts';
import type { Orders, Report } from './in-page/names.ts';
import frameGuardSource from './in-page/frame-guard.ts?page-script';
import unseenRequestsSource from './in-page/unseen-requests.ts?page-script';
import type { AgentTab, FrameGuard } from './memory.ts';
import { noticeLine } from './notices.ts';

/** Some checks pass by themselves. One that is still there after this long needs the human. */
const CALL_HUMAN_MS = 15_000;

/** Keeps a script in every frame of the agent's tabs, which refuses uploads and, when told to, all input. */
export class FrameGuards {
  readonly onInput = new Listeners<[tabId: number, input: Input]>();
  /** A page has given this address to a picture of a scan's size. */
  readonly onSwap = new Listeners<[url: string]>();
  /** The tab's page ends, and no other is known to follow. */
  readonly onClosing = new Listeners<[tabId: number, tab: AgentTab]>();
  readonly onCheck = new Listeners();
  readonly onHumanNeeded: GuardApi['onHumanNeeded'] = new Listeners();
  readonly #core: Core;
  readonly #noticeIn: (tabId: number) => Failure | undefined;
  readonly #calls = new Map<number, ReturnType<typeof setTimeout>>();

  constructor(core: Core, noticeIn: (tabId: number) => Failure | undefined) {
    this.#core = core;
    this.#noticeIn = noticeIn;
    const { debugging } = core;
    debugging.prepare((target) => {
      const inject = (source: string, worldName?: string): Promise<unknown> =>
        debugging.send(target, 'Page.addScriptToEvaluateOnNewDocument', {
          source,
          worldName,
          runImmediately: true,
        });
      const binding = debugging.send(target, 'Runtime.addBinding', {
        name: REPORT,
        executionContextName: WORLD,
      });
      return Promise.all([binding, inject(frameGuardSource, WORLD), inject(unseenRequestsSource)]);
    });
    debugging.on(
      'Runtime.bindingCalled',
      core.listener((target, call) => {
        return (
          call.name === REPORT &&
          this.#reported(target, call.executionContextId, JSON.parse(call.payload) as Report)
        );
      }),
    );
    debugging.on(
      'Runtime.executionContextDestroyed',
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- a binding's calls name a context by this id alone
      core.listener(({ tabId, sessionId }, { executionContextId }) =>
        this.#gone(
          tabId,
          (frameGuard) => frameGuard.sessionId === sessionId && frameGuard.contextId === executionContextId,
        ),
      ),
    );
    debugging.on(
      'Runtime.executionContextsCleared',
      core.listener(({ tabId, sessionId }) =>
        this.#gone(tabId, (frameGuard) => frameGuard.sessionId === sessionId),
      ),
    );
    debugging.on(
      'Target.detachedFromTarget',
      core.listener(({ tabId }, { sessionId }) =>
        this.#gone(tabId, (frameGuard) => frameGuard.sessionId === sessionId),
      ),
    );
    debugging.onDetach.add(core.listener((tabId) => this.#gone(tabId, () => true)));
  }

  /** The name of the check for a human that the tab shows. */
  checkIn(tabId: number): string | undefined {
    const tab = this.#core.memory.tabs.get(tabId);
    return tab && this.#isJudged(tab)
      ? tab.frameGuards.find((frameGuard) => frameGuard.check)?.check
      : undefined;
  }

  checkRefusal(tabId: number): Failure | undefined {
    const check = this.checkIn(tabId);
    if (check === undefined) return undefined;
    const url = this.#core.memory.tabs.get(tabId)?.state.page?.url ?? '';
    return {
      code: 'human-check',
      message: `This page shows a check for a human (${check}), which the agent never passes.`,
      hint: tell`Wait 20 s: it may end by itself, or else the human is called. If it stays: ${step('task.wait', { check: url }, { task: '<task>' })}`,
    };
  }

  /** Tells the tab's frame guards how things stand now. */
  async order(tabId: number): Promise<void> {
    const tab = this.#core.memory.tabs.get(tabId);
    if (!tab) return;
    const check = this.checkIn(tabId);
    this.#callHumanLater(tabId, check);
    const notice = this.#noticeIn(tabId);
    const { book } = this.#core.rules;
    await this.#give(tabId, tab.frameGuards, {
      judged: this.#isJudged(tab),
      judgedSites: book.everySite ? undefined : book.sites.map(({ scope }) => scope),
      frozen: Boolean(check ?? tab.state.page?.rest),
      notice: notice && noticeLine(notice),
    });
  }

  /** Leaves the page as the human expects it. */
  standDown(tabId: number, tab: AgentTab): Promise<void> {
    this.#callHumanLater(tabId, undefined);
    return this.#give(tabId, tab.frameGuards, { judged: false, frozen: false, dismissed: true });
  }

  #isJudged({ state: { page } }: AgentTab): boolean {
    return this.#core.rules.judges(parseAddress(page?.url ?? '')?.host);
  }

  async #give(tabId: number, frameGuards: FrameGuard[], orders: Orders): Promise<void> {
    const expression = `globalThis.${ORDER}?.(${JSON.stringify(orders)})`;
    const { debugging } = this.#core;
    await Promise.allSettled(
      frameGuards.map(({ sessionId, contextId }) =>
        debugging.send({ tabId, sessionId }, 'Runtime.evaluate', { expression, contextId }),
      ),
    );
  }

  async #reported({ tabId, sessionId }: Target, contextId: number, report: Report): Promise<void> {
    const tab = this.#core.memory.tabs.get(tabId);
    if (!tab) return;
    if (report.kind === 'input') {
      this.onInput.tell(tabId, report.input);
      return;
    }
    if (report.kind === 'swap') {
      this.onSwap.tell(report.url);
      return;
    }
    if (report.kind === 'closing') {
      this.onClosing.tell(tabId, tab);
      // Frames from other sites run on while the page lingers.
      const apart = tab.frameGuards.filter((frameGuard) => frameGuard.sessionId !== undefined);
      await this.#give(tabId, apart, { judged: true, frozen: true, ended: true });
      return;
    }
    if (report.kind === 'upload') {
      this.#core.noteBlocked(tabId, tab.state.page?.url ?? '', 'upload');
      return;
    }
    const others = tab.frameGuards.filter(
      (frameGuard) => frameGuard.sessionId !== sessionId || frameGuard.contextId !== contextId,
    );
    await this.#replace(tabId, tab, [
      ...others,
      { sessionId, contextId, check: report.kind === 'check' ? report.name : '' },
    ]);
  }

  async #gone(tabId: number, isGone: (frameGuard: FrameGuard) => boolean): Promise<void> {
    const tab = this.#core.memory.tabs.get(tabId);
    if (tab?.frameGuards.some(isGone))
      await this.#replace(
        tabId,
        tab,
        tab.frameGuards.filter((frameGuard) => !isGone(frameGuard)),
      );
  }

  async #replace(tabId: number, tab: AgentTab, frameGuards: FrameGuard[]): Promise<void> {
    const before = this.checkIn(tabId);
    tab.frameGuards = frameGuards;
    this.#core.memory.save();
    if (this.checkIn(tabId) !== before) this.onCheck.tell();
    await this.order(tabId);
  }

  #callHumanLater(tabId: number, check: string | undefined): void {
    if (check === undefined) {
      clearTimeout(this.#calls.get(tabId));
      this.#calls.delete(tabId);
    } else if (!this.#calls.has(tabId)) {
      const url = this.#core.memory.tabs.get(tabId)?.state.page?.url ?? '';
      const call = (): void => {
        if (this.checkIn(tabId) === undefined) return;
        this.#core.noteBlocked(tabId, url, 'human-check');
        this.onHumanNeeded.tell({ tabId, host: parseAddress(url)?.host ?? '', check });
      };
      this.#calls.set(tabId, setTimeout(call, CALL_HUMAN_MS));
    }
  }
}
