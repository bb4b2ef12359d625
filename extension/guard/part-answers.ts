import { parseAddress } from '../../policy/address.ts';
import type { Answers } from './answers.ts';
import type { Core } from './core.ts';
import type { PausedEvent } from './paused-request.ts';
import type { TileQueue } from './tile-queue.ts';

/** More than the burst limit lets a few tabs have on their way. */
const MOST_REMEMBERED = 3000;

/**
 * Reports the 429 and 503 that a page's own requests get. Chrome keeps another origin's error page from
 * the page. Only its word of the raw answer has the status then, and that names no address.
 */
export class PartAnswers {
  readonly #urls = new Map<string, string>();

  constructor(core: Core, answers: Answers, tiles: TileQueue) {
    core.debugging.on(
      'Network.responseReceivedExtraInfo',
      core.listener((_, { requestId, statusCode: status, headers }) => {
        const url = this.#urls.get(requestId);
        if (url === undefined || (status !== 429 && status !== 503)) return;
        tiles.slow(parseAddress(url)?.host ?? '').catch(console.debug);
        const retryAfter = Object.entries(headers).find(([name]) => name.toLowerCase() === 'retry-after');
        answers.report({ url, status, retryAfter: retryAfter?.[1] });
      }),
    );
  }

  /** The request is about to leave, for a site that is `judged` or not. A redirect may change that. */
  expect({ networkId, request }: PausedEvent, judged: boolean): void {
    if (networkId === undefined) return;
    this.#urls.delete(networkId);
    if (judged) this.#urls.set(networkId, request.url);
    const [oldest] = this.#urls.keys();
    if (oldest !== undefined && this.#urls.size > MOST_REMEMBERED) this.#urls.delete(oldest);
  }
}
