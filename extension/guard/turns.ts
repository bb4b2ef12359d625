import { parseAddress } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import { pictureOf } from '../../policy/picture.ts';
import type { Picture } from '../../policy/picture.ts';
import { failureOf } from '../../protocol/errors.ts';
import { sleep } from '../platform/sleep.ts';
import type { Answers } from './answers.ts';
import type { Core } from './core.ts';
import type { Target } from './debugging.ts';
import type { AgentTab } from './memory.ts';
import type { Page } from './navigation/state.ts';
import type { PausedRequest } from './paused-request.ts';

/** A new picture this soon after a click or key was caused by it. */
const CAUSED_MS = 2000;
/** What a page or a turn asks for in this time belongs to it. */
const SAME_TURN_MS = 2000;
/** A page that waits for the very request, or is being left, answers nothing. */
const PAGE_TIMEOUT_MS = 500;
/** A viewer may show two facing pages. */
const TILED_A_TURN = 2;

/** The opening of a page, or one turn of its viewer. */
interface Turn {
  /** Ends when its pictures may be asked for, with the code of the refusal if they may not. */
  outcome: Promise<string | undefined>;
  until: number;
  pictures: Set<string>;
  tiled: number;
  /** We make it ourselves, perhaps by events that look like a script's input. */
  ours?: boolean;
  /** Settles its slot once this request is answered. */
  unanswered?: { requestId?: string | undefined; settle(): void; handOver(): number } | undefined;
}

interface Leafing {
  turn: Turn;
  seen: Set<string>;
  /** The time of the last click or key since the turn began. */
  inputAt: number | undefined;
}

const newTurn = (until: number): Turn => ({
  outcome: Promise.resolve(undefined),
  until,
  pictures: new Set(),
  tiled: 0,
});

/** Counts and paces a viewer's turn to another image like a page that is opened, by holding its requests. */
export class Turns {
  readonly #core: Core;
  readonly #answers: Answers;
  /** For each tab, by the id of the page that it shows or is about to. */
  readonly #pages = new WeakMap<AgentTab, Map<number, Leafing>>();

  constructor(core: Core, answers: Answers) {
    this.#core = core;
    this.#answers = answers;
    const ended = core.listener(({ tabId }: { tabId: number }, { requestId }: { requestId: string }) => {
      const unanswered = this.#leafingIn(tabId)?.turn.unanswered;
      if (unanswered?.requestId === requestId) unanswered.settle();
    });
    core.debugging.on('Network.responseReceived', ended);
    core.debugging.on('Network.loadingFailed', ended);
  }

  input(tabId: number, real: boolean): void {
    const leafing = this.#leafingIn(tabId);
    if (!leafing) return;
    const { ours, until } = leafing.turn;
    if (real || !ours || performance.now() > until) leafing.inputAt = performance.now();
  }

  /** A turn that we are about to make ourselves. */
  async begin(tabId: number, tab: AgentTab, page: Page): Promise<void> {
    const leafing = this.#leafingOf(tab, page);
    await this.#paid(tabId, page.url, Object.assign(this.#next(leafing), { ours: true }));
  }

  /**
   * Some viewers turn by opening another page. That page goes on the turn's slot, once, if no
   * picture has used it. Gives the slot.
   */
  spendOnPage(tabId: number): number | undefined {
    const unanswered = this.#leafingIn(tabId)?.turn.unanswered;
    if (!unanswered || unanswered.requestId !== undefined) return undefined;
    return unanswered.handOver();
  }

  async refusalOf(paused: PausedRequest, tab: AgentTab, address: Address): Promise<string | undefined> {
    // A click that loads another page into a frame opens that page.
    const isFrame = paused.event.resourceType === 'Document';
    const picture = isFrame ? { id: paused.event.requestId, tiled: false } : pictureOf(address);
    const { next, request } = tab.state;
    const page = next && !next.notice && request?.slot === undefined ? next : tab.state.page;
    if (!picture || !page || !this.#core.rules.judges(parseAddress(page.url)?.host)) return undefined;
    const leafing = this.#leafingOf(tab, page);
    if ((isFrame || leafing.seen.size > 0) && !leafing.turn.pictures.has(picture.id))
      await this.#heardOfInput({ tabId: paused.tabId, sessionId: isFrame ? undefined : paused.sessionId });

    if (this.#isTurn(leafing, picture)) {
      const before = leafing.turn.outcome;
      const turn = this.#next(leafing);
      turn.outcome = before
        .then(() => this.#paid(paused.tabId, isFrame ? address.href : page.url, turn))
        .then(() => undefined)
        .catch((error: unknown) => failureOf(error).code);
    } else if (leafing.seen.has(picture.id) && !leafing.turn.pictures.has(picture.id)) return undefined;

    const { turn } = leafing;
    if (picture.tiled && !turn.pictures.has(picture.id)) turn.tiled++;
    turn.pictures.add(picture.id);
    leafing.seen.add(picture.id);
    const refusal = await turn.outcome;
    // A refused picture is a new one when it is asked for again.
    if (refusal) for (const set of [turn.pictures, leafing.seen]) set.delete(picture.id);
    if (turn.unanswered) turn.unanswered.requestId ??= paused.event.networkId;
    return refusal;
  }

  /** Word of a click travels beside the request that it caused, and may come second. The page's answer comes after it. */
  async #heardOfInput(target: Target): Promise<void> {
    const answer = this.#core.debugging.send(target, 'Runtime.evaluate', { expression: '0' });
    await Promise.race([answer.catch(console.debug), sleep(PAGE_TIMEOUT_MS)]);
  }

  #isTurn({ turn, seen, inputAt }: Leafing, picture: Picture): boolean {
    const now = performance.now();
    if (turn.pictures.has(picture.id)) return false;
    if (inputAt !== undefined && now - inputAt < CAUSED_MS) return true;
    // Without input, only another tiled scan is a turn: a page loads whole images as it is scrolled.
    return picture.tiled && !seen.has(picture.id) && turn.tiled >= (now < turn.until ? TILED_A_TURN : 1);
  }

  #next(leafing: Leafing): Turn {
    leafing.inputAt = undefined;
    return (leafing.turn = newTurn(Infinity));
  }

  async #paid(tabId: number, url: string, turn: Turn): Promise<void> {
    const { slot } = await this.#core.link.call('tab.turn', this.#core.asking(tabId, url)).finally(() => {
      turn.until = performance.now() + SAME_TURN_MS;
    });
    if (slot === undefined) return;
    const handOver = (): number => {
      clearTimeout(unasked);
      turn.unanswered = undefined;
      return slot;
    };
    const settle = (): void => this.#answers.report({ url, slot: handOver() });
    const unasked = setTimeout(settle, SAME_TURN_MS);
    turn.unanswered = { settle, handOver };
  }

  #leafingIn(tabId: number): Leafing | undefined {
    const tab = this.#core.memory.tabs.get(tabId);
    return tab?.state.page && this.#leafingOf(tab, tab.state.page);
  }

  #leafingOf(tab: AgentTab, page: Page): Leafing {
    const pages = this.#pages.get(tab) ?? new Map<number, Leafing>();
    for (const id of pages.keys()) if (id < (tab.state.page?.id ?? 0)) pages.delete(id);
    const leafing = pages.get(page.id) ?? {
      turn: newTurn(performance.now() + SAME_TURN_MS),
      seen: new Set(),
      inputAt: undefined,
    };
    this.#pages.set(tab, pages.set(page.id, leafing));
    return leafing;
  }
}
