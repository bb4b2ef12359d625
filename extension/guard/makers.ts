import type { TabCause } from '../../policy/cause.ts';
import { makerOf } from '../../policy/request-maker.ts';
import type { Maker } from '../../policy/request-maker.ts';
import { Recent } from '../platform/recent.ts';
import { sleep } from '../platform/sleep.ts';
import type { Debugging, Target } from './debugging.ts';
import type { PausedRequest } from './paused-request.ts';

/** How many timers and promises back a call stack reaches. */
const ASYNC_DEPTH = 8;
/** Word of a request usually comes in the same instant as its pause. */
const USUAL_MS = 20;
/** A page that shows a dialog, or is being left, answers nothing. */
const PAGE_TIMEOUT_MS = 3000;

export interface Made {
  maker: Maker;
  /** The request's id, or for a CORS preflight that of the request which it announces. */
  id: string;
  /** The page no longer wants it. */
  givenUp?: true;
  /** Its last hop, once that has had its turn. */
  judged?: { cause: TabCause; host: string | undefined };
}

/** Learns from a page's call stacks who has made each of its requests. */
export class Makers {
  readonly #debugging: Debugging;
  readonly #made = new Recent<Made>();
  readonly #awaited = new Map<string, () => void>();

  constructor(debugging: Debugging) {
    this.#debugging = debugging;
    const deepen = (target: Target): Promise<unknown> =>
      debugging.send(target, 'Debugger.setAsyncCallStackDepth', { maxDepth: ASYNC_DEPTH });
    debugging.prepare(deepen);
    // A page in another process has not inherited that.
    debugging.on('Page.frameNavigated', (target) => void deepen(target).catch(console.debug));
    debugging.on('Network.requestWillBeSent', (_, { requestId: id, initiator, redirectResponse }) => {
      if (redirectResponse) return;
      this.#made.set(id, { id: initiator.requestId ?? id, maker: makerOf(initiator.stack) });
      this.#awaited.get(id)?.();
    });
    debugging.on('Network.loadingFailed', (_, { requestId }) => {
      const made = this.#made.get(requestId);
      if (made) made.givenUp = true;
    });
  }

  /** Word of a page's request comes before its pause. */
  ofPage({ event }: PausedRequest): Maker | undefined {
    return this.#made.get(event.networkId ?? '')?.maker;
  }

  /** By the time that this ends, any click or key that has led to the request has been heard of too. */
  async of(paused: PausedRequest): Promise<Made> {
    const { networkId, requestId, resourceType } = paused.event;
    // Word of a frame comes from the browser, and so may overtake the page's word of the click.
    if (resourceType === 'Document') await this.#caughtUp({ tabId: paused.tabId });
    const made = await this.#heardOf(networkId ?? requestId, paused);
    return made.id === networkId ? made : this.#heardOf(made.id, paused);
  }

  async #heardOf(id: string, paused: PausedRequest): Promise<Made> {
    if (!this.#made.has(id) && paused.event.networkId !== undefined) {
      const { promise, resolve } = Promise.withResolvers<undefined>();
      const before = this.#awaited.get(id);
      const giveUp = setTimeout(() => void this.#caughtUp(paused).then(resolve), USUAL_MS);
      this.#awaited.set(id, () => {
        before?.();
        resolve(undefined);
      });
      await promise;
      clearTimeout(giveUp);
      this.#awaited.delete(id);
    }
    return this.#made.get(id) ?? { id, maker: { by: 'page' } };
  }

  /** A page's answer comes after all that it had to say before. */
  async #caughtUp({ tabId, sessionId }: Target): Promise<undefined> {
    const answer = this.#debugging.send({ tabId, sessionId }, 'Runtime.evaluate', { expression: '0' });
    await Promise.race([answer.catch(console.debug), sleep(PAGE_TIMEOUT_MS)]);
  }
}
