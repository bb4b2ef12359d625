import { parseAddress } from '../../policy/address.ts';
import { LONGEST_LOGGED_URL } from '../../policy/logged-request.ts';
import { excerpt } from '../../policy/words.ts';
import type { Core } from './core.ts';
import type { NewsOf } from './debugging.ts';
import type { PausedEvent, PausedRequest } from './paused-request.ts';
import { Delivery } from './request-log-delivery.ts';
import { RequestGroups } from './request-log-groups.ts';
import { Hops } from './request-log-hops.ts';
import type { Handed } from './request-log-hops.ts';
import { Journal } from './request-log-journal.ts';

/** With so many waiting for the host, no more may leave: the log neither drops one nor grows without end. */
const MOST_UNTOLD = 10_000;
const SWEEP_EVERY_MS = 1000;

const NEVER_CONNECTED = [
  ...['NameNotResolved', 'InternetDisconnected', 'AddressUnreachable'],
  ...['ConnectionRefused', 'ConnectionFailed', 'BlockedByClient'],
];

const MAY_HAVE_CONNECTED =
  /ERR_(?:ABORTED|BLOCKED_BY|EMPTY_RESPONSE|CONNECTION_(?:RESET|CLOSED)|TIMED_OUT|HTTP|INVALID_HTTP)/;

type Answer = NewsOf<'Network.responseReceived'>['response'];

/** Chrome's error in the words of the host's own client. */
function failureIn(error: string): string {
  if (/abort/i.test(error)) return 'cancelled';
  return /timed_?out/i.test(error) ? 'time-out' : 'connection';
}

/**
 * Logs every request that leaves the agent's tabs for a judged site. The door tells what a request is, and
 * the debugger's `ExtraInfo` events tell whether it went on the wire: Chrome sends none for an answer from
 * its cache, a redirect of its own, or a server that it could not reach.
 */
export class RequestLog {
  readonly groups = new RequestGroups();
  readonly onLogged: Delivery['onLogged'];
  readonly #core: Core;
  readonly #hops = new Hops();
  readonly #ready: Promise<unknown>;
  #sweepIsDue = false;

  constructor(core: Core) {
    this.#core = core;
    const hops = this.#hops;
    const journal = new Journal();
    const delivery = new Delivery(core.link, hops);
    this.onLogged = delivery.onLogged;
    hops.onChange.add((hop) => journal.keep(hop));
    hops.onForget.add((hop) => journal.drop(hop));
    this.#ready = journal
      .recall()
      .then((kept) => hops.adopt(kept))
      .catch(console.debug);
    this.#inTurn(() => delivery.soon());

    core.departures.barIf(({ url }) => hops.untoldCount >= MOST_UNTOLD && this.#isJudged(url));
    core.departures.onLeave.add((paused) => this.#handed(paused));
    this.#followPages();
    this.#followNetwork();
    this.#followSockets();
  }

  /** News waits for what an earlier worker has kept, and keeps its order and its time. */
  #inTurn(work: (now: number) => void): void {
    const now = Date.now();
    this.#ready
      .then(() => {
        work(now);
        this.#sweepLater();
      })
      .catch(console.debug);
  }

  #sweepLater(): void {
    if (this.#hops.isEmpty || this.#sweepIsDue) return;
    this.#sweepIsDue = true;
    setTimeout(() => {
      this.#sweepIsDue = false;
      this.#inTurn((now) => this.#hops.sweep(now));
    }, SWEEP_EVERY_MS);
  }

  #isJudged(url: string): boolean {
    const { rules } = this.#core;
    return rules.judges(parseAddress(url)?.host) && !rules.gates.some((gate) => url.startsWith(gate));
  }

  #described(tabId: number, url: string, paused?: PausedRequest): Handed | undefined {
    const { memory } = this.#core;
    const tab = memory.tabs.get(tabId);
    if (!tab || !this.#isJudged(url)) return undefined;
    return {
      tabId,
      period: memory.activity.period,
      method: paused?.event.request.method ?? 'GET',
      url: excerpt(parseAddress(url)?.href ?? url, LONGEST_LOGGED_URL),
      cause: paused?.cause ?? 'page',
      partOf: this.groups.of(tabId, tab, paused),
    };
  }

  #handed(paused: PausedRequest): void {
    const handed = this.#described(paused.tabId, paused.url, paused);
    const { networkId } = paused.event;
    const id = networkId ?? paused.hop;
    const hidden = networkId === undefined ? { after: paused.redirectedFrom } : undefined;
    // What goes on the wire next is not the earlier hop, which the cache may have answered.
    this.#inTurn((now) => (handed ? this.#hops.handed(id, handed, now, hidden) : this.#hops.neverLeft(id)));
  }

  /** These listeners come before those that end a request. */
  #followPages(): void {
    const { debugging } = this.#core;
    const heard = (id: string, type: string | undefined, answer: Answer | undefined): void => {
      // An answer that Chrome or we have made up has no server's address.
      if (type === 'Document' && answer?.remoteIPAddress && !answer.fromDiskCache)
        this.#inTurn(() => this.#hops.inferred(id, answer.status));
    };
    debugging.on('Network.requestWillBeSent', (_, news) =>
      heard(news.requestId, news.type, news.redirectResponse),
    );
    debugging.on('Network.responseReceived', (_, news) => heard(news.requestId, news.type, news.response));
    debugging.on('Network.loadingFailed', (_, { requestId, type, errorText }) => {
      if (type === 'Document' && MAY_HAVE_CONNECTED.test(errorText))
        this.#inTurn(() => this.#hops.inferred(requestId, undefined));
    });
  }

  #followNetwork(): void {
    const { debugging } = this.#core;
    const hops = this.#hops;
    debugging.on('Network.requestWillBeSentExtraInfo', (_, { requestId }) =>
      this.#inTurn((now) => hops.wentOnWire(requestId, now)),
    );
    debugging.on('Network.responseReceivedExtraInfo', (_, { requestId, statusCode }) =>
      this.#inTurn(() => hops.answered(requestId, statusCode)),
    );
    debugging.on('Network.responseReceived', (_, { requestId }) =>
      this.#inTurn((now) => hops.ended(requestId, now)),
    );
    debugging.on('Network.loadingFailed', (_, { requestId, errorText }) =>
      this.#inTurn((now) => hops.ended(requestId, now, failureIn(errorText))),
    );
    debugging.on('Fetch.requestPaused', ({ tabId }, event) => {
      if (event.networkId !== undefined) return;
      const requestId = this.#core.parking.nameOf(tabId, event.requestId);
      this.#inTurn((now) => this.#hiddenAnswer({ ...event, requestId }, now));
    });
    debugging.onDetach.add((tabId) => this.#inTurn((now) => hops.tabGone(tabId, now)));
  }

  /** Only its answer tells what has become of a download link's request. Chrome's cache never answers one. */
  #hiddenAnswer(event: PausedEvent, now: number): void {
    const { requestId, responseStatusCode: status, responseErrorReason: error, responseHeaders = [] } = event;
    const isChromesOwn = responseHeaders.some(
      ({ name }) => name.toLowerCase() === 'non-authoritative-reason',
    );
    if (isChromesOwn || NEVER_CONNECTED.includes(error ?? '')) this.#hops.neverLeft(requestId);
    else if (error !== undefined) this.#hops.ended(requestId, now, failureIn(error));
    else if (status !== undefined) this.#hops.answered(requestId, status);
  }

  /** A WebSocket passes no door. To the archive, its handshake is a GET like any other. */
  #followSockets(): void {
    const { debugging, listener } = this.#core;
    const hops = this.#hops;
    debugging.on(
      'Network.webSocketCreated',
      listener(({ tabId }, { requestId, url }) => {
        const handed = this.#described(tabId, url.replace(/^ws/i, 'http'));
        if (handed) this.#inTurn((now) => hops.handed(requestId, handed, now));
      }),
    );
    debugging.on(
      'Network.webSocketWillSendHandshakeRequest',
      listener((_, { requestId }) => this.#inTurn((now) => hops.wentOnWire(requestId, now))),
    );
    debugging.on(
      'Network.webSocketHandshakeResponseReceived',
      listener((_, { requestId, response }) => this.#inTurn(() => hops.answered(requestId, response.status))),
    );
    debugging.on(
      'Network.webSocketClosed',
      listener((_, { requestId }) => this.#inTurn((now) => hops.ended(requestId, now, 'connection'))),
    );
  }
}
