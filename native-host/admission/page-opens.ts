import { tell } from '../../policy/advice.ts';
import { parseAddress } from '../../policy/address.ts';
import type { Request } from '../../policy/decision.ts';
import type { Verdict } from '../../policy/verdict.ts';
import { duration } from '../../policy/words.ts';
import { failureOfVerdict } from '../../protocol/errors.ts';
import type { Failure } from '../../protocol/errors.ts';
import type { Opening, Passage } from '../../protocol/guard.ts';
import { cancelSlot, claimSlot, recordRefusal, redeemTicket } from '../store/ledger.ts';
import type { Machine } from '../store/machine.ts';
import { admit } from './admission.ts';
import { judgeStored } from './judge.ts';
import { learnRobots } from './learn-robots.ts';
import { siteAt } from './knowledge.ts';
import type { Requester } from './requester.ts';

/** A request stays paused this long at most. For a longer wait the tab shows a holding page. */
const PAUSE_MS = 1500;
const WAIT_ADVICE = 'Do nothing in this tab meanwhile: the page opens by itself.';
const SUPERSEDED: Passage = {
  kind: 'refuse',
  failure: { code: 'superseded', message: 'The tab has gone elsewhere.', hint: '' },
};

/** Judges, counts and paces the pages that the agent's tabs open. */
export class PageOpens {
  readonly #machine: Machine;
  /** The slot for which each tab waits. */
  readonly #held = new Map<number, { url: string; slot: number }>();
  /** What each tab asked for last. An earlier request of that tab is dead, and must not take its slot. */
  readonly #latest = new Map<number, Opening>();

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  leave(tabId: number): void {
    const held = this.#held.get(tabId);
    this.#held.delete(tabId);
    this.#latest.delete(tabId);
    if (held) cancelSlot(this.#machine, held.slot);
  }

  async pass(requester: Requester, opening: Opening): Promise<Passage> {
    const { tabId, url, post } = opening;
    const request: Request = { url, way: 'browser' };
    if (post || this.#held.get(tabId)?.url !== url) this.leave(tabId);
    this.#latest.set(tabId, opening);
    const knowsRobots = await this.#knowsRobots(requester, request, post);
    if (this.#latest.get(tabId) !== opening) return SUPERSEDED;
    if (!knowsRobots) {
      return {
        kind: 'hold',
        waitMs: 0,
        reason: "This site's robots.txt is being read.",
        advice: WAIT_ADVICE,
      };
    }

    const site = this.#siteOf(url);
    const sameOpen = opening.continues !== undefined && this.#siteOf(opening.continues) === site;
    const address = parseAddress(url);
    const booked =
      this.#held.get(tabId)?.slot ??
      (address && !sameOpen && !post ? redeemTicket(this.#machine, site, address) : undefined);
    const { verdict, slot = booked } = await admit(
      requester,
      { ...request, uncounted: sameOpen || booked !== undefined },
      { state: 'reserved', kind: post ? 'post' : 'page' },
    );
    if (slot !== undefined) this.#held.set(tabId, { url, slot });
    if (verdict.outcome === 'deny') return this.#refuse(tabId, failureOfVerdict(verdict));
    return slot === undefined ? { kind: 'go' } : this.#awaitSlot(requester, opening, slot, verdict);
  }

  #siteOf(url: string): string {
    return siteAt(this.#machine, parseAddress(url)?.host ?? '');
  }

  #refuse(tabId: number, failure: Failure): Passage {
    this.leave(tabId);
    return { kind: 'refuse', failure };
  }

  /** A form cannot be sent a second time, so it waits for the answer however long that takes. */
  async #knowsRobots(requester: Requester, request: Request, post: boolean): Promise<boolean> {
    const learnt = new AbortController();
    const learning = learnRobots(requester, request).finally(() => learnt.abort());
    await (post ? learning : Promise.race([learning, this.#machine.clock.sleep(PAUSE_MS, learnt.signal)]));
    return learnt.signal.aborted;
  }

  async #awaitSlot(requester: Requester, opening: Opening, slot: number, verdict: Verdict): Promise<Passage> {
    const { tabId, url, post } = opening;
    const machine = this.#machine;
    const giveUpAt = machine.now() + PAUSE_MS;
    for (;;) {
      const waitMs = claimSlot(machine, slot, 'in-flight');
      if (waitMs === 0) break;
      if (post) {
        recordRefusal(machine, { ...verdict, code: 'pace' }, requester.session);
        const message = `This form came ${duration(waitMs)} too early for the pace of ${verdict.site}, and was not sent.`;
        return this.#refuse(tabId, {
          code: 'pace',
          message,
          hint: 'Go back, wait that long, and send it again.',
        });
      }
      if (machine.now() + waitMs > giveUpAt) {
        const reason = `${verdict.site} is visited at its own pace. This page's turn comes in ${duration(waitMs)}.`;
        const advice = verdict.crowded ? tell`${WAIT_ADVICE} ${verdict.advice}` : WAIT_ADVICE;
        return { kind: 'hold', waitMs: Math.max(0, waitMs - PAUSE_MS / 3), reason, advice };
      }
      await machine.clock.sleep(waitMs);
      if (this.#latest.get(tabId) !== opening) return SUPERSEDED;
      const now = judgeStored(requester, { url, way: 'browser', uncounted: true });
      if (now.outcome === 'deny') return this.#refuse(tabId, failureOfVerdict(now));
    }
    this.#held.delete(tabId);
    return { kind: 'go', slot };
  }
}
