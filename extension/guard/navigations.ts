import { isLoopback, parseAddress, withoutFragment } from '../../policy/address.ts';
import { isHumanCheckAnswer, isHumanCheckPage } from '../../policy/human-check.ts';
import { imagesClosedAt } from '../../policy/page-request.ts';
import { failureOf } from '../../protocol/errors.ts';
import type { Failure } from '../../protocol/errors.ts';
import type { Passage } from '../../protocol/guard.ts';
import type { Answers } from './answers.ts';
import type { Core } from './core.ts';
import type { AgentTab, Page } from './memory.ts';
import { HOLDING_TITLE, refusalNotice } from './notices.ts';
import type { PausedRequest } from './paused-request.ts';
import type { Turns } from './turns.ts';
import type { Watch } from './watch.ts';

const NO_UPLOAD: Failure = {
  code: 'upload',
  message: 'The agent sends no files to an archive.',
  hint: 'If the archive needs one, leave it to the human: strom task wait <task> --kind web --on "<what to send>"',
};

/** A tab bears the address of what it shows, so it waits for the archive on a holding page, not at the gate. */
const PAST_GATE: Passage = {
  kind: 'hold',
  waitMs: 0,
  reason: 'strom-guard is taking this tab under its watch.',
  advice: 'The page opens by itself.',
};

/** Lets each page that an agent's tab is about to open go, or shows a holding or refusal page in its place. */
export class Navigations {
  readonly #core: Core;
  readonly #watch: Watch;
  readonly #answers: Answers;
  readonly #turns: Turns;
  /** The refusals that pages being taken away are to make room for. */
  readonly #evictions = new Map<number, Failure>();
  readonly #flights = new Map<number, AgentTab>();

  constructor(core: Core, watch: Watch, answers: Answers, turns: Turns) {
    this.#turns = turns;
    this.#core = core;
    this.#watch = watch;
    this.#answers = answers;
    const { debugging, memory } = core;
    debugging.on(
      'Network.loadingFailed',
      core.listener(({ tabId }, { requestId }: { requestId: string }) => {
        const tab = memory.tabs.get(tabId);
        if (tab?.flight?.id !== requestId) return;
        this.#landed(tab);
        memory.save();
      }),
    );
    debugging.on(
      'Page.javascriptDialogOpening',
      core.listener((target) => {
        // A page that is being taken away does not get to ask whether it may stay.
        return (
          this.#evictions.has(target.tabId) &&
          debugging.send(target, 'Page.handleJavaScriptDialog', { accept: true })
        );
      }),
    );
    debugging.onDetach.add(core.listener((tabId) => this.#left(tabId)));
  }

  /** Replaces what the tab shows by the refusal, without a request. */
  async evict(tabId: number, url: string, refusal: Failure): Promise<void> {
    if (this.#evictions.has(tabId)) return;
    this.#evictions.set(tabId, refusal);
    this.#core.noteBlocked(tabId, url, refusal.code);
    await chrome.tabs.update(tabId, { url: withoutFragment(url) });
  }

  async asked(paused: PausedRequest, tab: AgentTab): Promise<void> {
    const { rules } = this.#core;
    const { tabId, url, event } = paused;
    const held = rules.atGate(url);
    if (held) return (await this.#watch.confirm(tabId)) ? paused.redirect(held.url) : paused.goOn();

    const continues =
      event.redirectedRequestId && tab.flight?.id === event.networkId ? tab.flight?.url : undefined;
    this.#landed(tab);
    const flight: AgentTab['flight'] = (tab.flight = { id: event.networkId, url });
    const turnSlot = this.#turns.spendOnPage(tabId);
    const passage = await this.#passage(paused, tab, turnSlot === undefined ? continues : tab.page?.url);
    const onTurn = passage.kind === 'go' && passage.slot === undefined;
    if (turnSlot !== undefined && !onTurn) this.#answers.report({ url, slot: turnSlot });
    flight.slot = passage.kind === 'go' ? (passage.slot ?? turnSlot) : undefined;
    if (tab.flight !== flight) {
      // The tab has given this page up while it was being judged.
      this.#settle(flight);
      if (paused.isDownload) this.#core.noteBlocked(tabId, url, 'pace');
      return paused.block();
    }
    if (passage.kind === 'refuse') return this.#refuse(paused, tab, passage.failure);
    if (passage.kind === 'hold') return this.#hold(paused, tab, passage);

    const host = parseAddress(url)?.host;
    this.#expect(paused, tab, { withImages: !imagesClosedAt(rules.at, host) });
    this.#flights.set(tabId, tab);
    await paused.goOn(true).catch(() => tab.flight === flight && this.#landed(tab));
  }

  async answered(paused: PausedRequest, tab: AgentTab): Promise<void> {
    const { tabId, url } = paused;
    const { responseStatusCode: status, networkId } = paused.event;
    const page = !paused.isDownload && tab.next?.request === networkId ? tab.next : undefined;
    if (page && status !== undefined) page.answered = true;
    if (!this.#core.rules.judges(parseAddress(url)?.host)) return paused.goOn();

    const humanCheck =
      status === 403 &&
      (isHumanCheckAnswer(status, (name) => paused.answerHeader(name)) ||
        isHumanCheckPage(await paused.answerText().catch(() => '')));
    const flight = tab.flight?.id === networkId ? tab.flight : undefined;
    this.#answers.report({
      url,
      slot: flight?.slot,
      status,
      retryAfter: paused.answerHeader('retry-after'),
      humanCheck,
    });
    if (flight) flight.slot = undefined;
    this.#core.memory.save();
    if (!paused.isImageAnswer) return paused.goOn();

    const asking = { ...this.#core.asking(tabId, url), image: true };
    const { refusal } = await this.#core.link
      .call('tab.judge', asking)
      .catch((error: unknown) => ({ refusal: failureOf(error) }));
    if (refusal) {
      this.#core.noteBlocked(tabId, url, refusal.code);
      return this.#refuse(paused, tab, refusal);
    }
    if (page) page.isImage = true;
    return paused.goOn();
  }

  async #passage(paused: PausedRequest, tab: AgentTab, continues: string | undefined): Promise<Passage> {
    const { tabId, url } = paused;
    const eviction = this.#evictions.get(tabId);
    this.#evictions.delete(tabId);
    if (eviction && tab.page?.url.startsWith(url)) return { kind: 'refuse', failure: eviction };

    if (this.#core.rules.atGate(tab.page?.url ?? '')) return PAST_GATE;

    const address = parseAddress(url);
    // The host also knows which loopback addresses are strom's own.
    const mayBeOurs = address === undefined || isLoopback(address.host);
    const judged = this.#core.rules.judges(address?.host);
    if (!judged && !mayBeOurs && tab.page?.holdMs === undefined) return { kind: 'go' };
    if (judged && paused.isUpload) {
      this.#core.noteBlocked(tabId, url, NO_UPLOAD.code);
      return { kind: 'refuse', failure: NO_UPLOAD };
    }
    const opening = {
      ...this.#core.asking(tabId, url),
      post: paused.event.request.method !== 'GET',
      continues,
    };
    return this.#core.link.call('tab.open', opening).catch((error: unknown) => {
      return judged || address === undefined ? { kind: 'refuse', failure: failureOf(error) } : { kind: 'go' };
    });
  }

  #expect({ url, event, isDownload }: PausedRequest, tab: AgentTab, page: Partial<Page>): void {
    if (!isDownload) {
      tab.overtaken = tab.next;
      tab.next = { ...page, url, request: event.networkId };
    }
    this.#core.memory.save();
  }

  async #hold(paused: PausedRequest, tab: AgentTab, hold: Passage & { kind: 'hold' }): Promise<void> {
    const { tabId, url } = paused;
    const { waitMs, reason, advice } = hold;
    // No holding page can stand in for a download, and one that stayed paused would leave with its tab.
    if (paused.isDownload) {
      this.#core.noteBlocked(tabId, url, 'pace');
      await this.#core.link.call('tab.left', { tabId });
      return paused.block();
    }
    this.#expect(paused, tab, { notice: { code: 'pace', message: reason, hint: advice }, holdMs: waitMs });
    return paused.show(503, { title: HOLDING_TITLE, reason, advice, url, code: 'pace', waits: true });
  }

  #refuse(paused: PausedRequest, tab: AgentTab, failure: Failure): Promise<void> {
    this.#expect(paused, tab, { notice: failure });
    return paused.show(403, refusalNotice(failure, paused.url));
  }

  /** The request is over. If no answer was reported, the next one need not wait for it. */
  #settle(flight: AgentTab['flight']): void {
    if (flight?.slot !== undefined) this.#answers.report({ url: flight.url, slot: flight.slot });
  }

  #landed(tab: AgentTab): void {
    this.#settle(tab.flight);
    tab.flight = undefined;
  }

  async #left(tabId: number): Promise<void> {
    const tab = this.#flights.get(tabId);
    if (tab) this.#landed(tab);
    this.#flights.delete(tabId);
    this.#evictions.delete(tabId);
    if (this.#core.link.state.kind === 'connected') await this.#core.link.call('tab.left', { tabId });
  }
}
