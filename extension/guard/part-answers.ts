import { parseAddress } from '../../policy/address.ts';
import { restAfter } from '../../policy/rest.ts';
import { Recent } from '../platform/recent.ts';
import type { Answers } from './answers.ts';
import type { Core } from './core.ts';
import type { AgentTab } from './memory.ts';
import type { PausedEvent } from './paused-request.ts';
import type { TileQueue } from './tile-queue.ts';

interface Expected {
  url: string;
  tab: AgentTab;
  /** The judged page whose picture it is. */
  feeds: string | undefined;
}

/**
 * Heeds the 429 and 503 that a page's own requests get. Chrome keeps another origin's error page from
 * the page. Only its word of the raw answer has the status then, and that names no address.
 */
export class PartAnswers {
  readonly #expected = new Recent<Expected>();
  /** When each server's pause ends, for the page that it has turned away. */
  readonly #pauses = new WeakMap<AgentTab, { page: number | undefined; until: Map<string, number> }>();

  constructor(core: Core, answers: Answers, tiles: TileQueue) {
    const answered = core.listener((requestId: string, status: number, headers: Record<string, string>) => {
      const expected = this.#expected.get(requestId);
      if (!expected || (status !== 429 && status !== 503)) return;
      this.#expected.delete(requestId);
      const { url, tab, feeds } = expected;
      const host = parseAddress(url)?.host ?? '';
      const retryAfter = Object.entries(headers).find(([name]) => name.toLowerCase() === 'retry-after')?.[1];
      const { ms = 0 } = restAfter({ status, retryAfter, client: 'agent' }, Date.now(), Date.parse) ?? {};
      this.#pausesOf(tab).set(host, performance.now() + ms);
      tiles.slow(host).catch(console.debug);
      if (core.rules.judges(host) || feeds) answers.report({ url, status, retryAfter, feeds });
    });
    core.debugging.on('Network.responseReceivedExtraInfo', (_, { requestId, statusCode, headers }) =>
      answered(requestId, statusCode, headers),
    );
    // Of a frame that has been parked, there is no such word.
    core.debugging.on('Network.responseReceived', (_, { requestId, type, response }) => {
      if (type === 'Document') answered(requestId, response.status, response.headers);
    });
  }

  /** The request is about to leave. */
  expect({ networkId, request }: PausedEvent, expected: Omit<Expected, 'url'>): void {
    if (networkId !== undefined) this.#expected.set(networkId, { ...expected, url: request.url });
  }

  /** The server has asked the tab's page for a pause. That holds at once, and whether or not its site is judged. */
  isPaused(tab: AgentTab, host: string): boolean {
    return performance.now() < (this.#pausesOf(tab).get(host) ?? -Infinity);
  }

  #pausesOf(tab: AgentTab): Map<string, number> {
    const page = (tab.state.next ?? tab.state.page)?.id;
    const known = this.#pauses.get(tab);
    if (known && known.page === page) return known.until;
    const until = new Map<string, number>();
    this.#pauses.set(tab, { page, until });
    return until;
  }
}
