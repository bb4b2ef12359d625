import type { Debugging, NewsOf, Target } from './debugging.ts';
import { Recent } from '../platform/recent.ts';

type PausedEvent = NewsOf<'Fetch.requestPaused'>;

/** Chrome never connects to this port. */
const NOWHERE = 'https://127.0.0.1:1/';
/** Of a request whose tab has gone meanwhile, Chrome says no more. */
const SILENT_MS = 60_000;

/**
 * Chrome sends every paused request as the debugger goes, by Cancel on its bar or with the tab. So one
 * that must wait is sent nowhere, and its failure is held in its place. A redirect to itself revives it.
 */
export class Parking {
  readonly #debugging: Debugging;
  readonly #awaited = new Map<string, (event: PausedEvent) => void>();
  /** By the id under which the page knows the request. */
  readonly #giveUp = new Map<string | undefined, () => void>();
  /** For each revived request, the name that it had before. */
  readonly #names = new Recent<string>();

  constructor(debugging: Debugging) {
    this.#debugging = debugging;
    debugging.on('Network.loadingFailed', (_, { requestId }) => this.#giveUp.get(requestId)?.());
  }

  /** Whether this pause is only a step of parking. Everything else is for the guard to judge. */
  takes({ tabId }: Target, event: PausedEvent): boolean {
    const resolve =
      this.#awaited.get(`${tabId} parked ${event.requestId}`) ??
      this.#awaited.get(`${tabId} revived ${event.redirectedRequestId ?? ''}`);
    resolve?.(event);
    return resolve !== undefined;
  }

  /** The name under which the guard first saw this hop of a request. */
  nameOf(tabId: number, requestId: string): string {
    return this.#names.get(`${tabId} ${requestId}`) ?? requestId;
  }

  async park(target: Target, { requestId, networkId }: PausedEvent): Promise<void> {
    await this.#next(
      `${target.tabId} parked ${requestId}`,
      networkId,
      this.#debugging.send(target, 'Fetch.continueRequest', {
        requestId,
        url: NOWHERE,
        interceptResponse: true,
      }),
    );
  }

  /** Gives the request's new pause. */
  async revive(target: Target, { requestId, networkId, request }: PausedEvent): Promise<PausedEvent> {
    const origin = request.headers.Origin;
    const headers = {
      location: request.url + (request.urlFragment ?? ''),
      // Or else Chrome would not keep what comes of it in the page's memory.
      'cache-control': 'max-age=86400',
      ...(origin && { 'access-control-allow-origin': origin, 'access-control-allow-credentials': 'true' }),
    };
    const revived = await this.#next(
      `${target.tabId} revived ${requestId}`,
      networkId,
      this.#debugging.send(target, 'Fetch.fulfillRequest', {
        requestId,
        responseCode: 307,
        responseHeaders: Object.entries(headers).map(([name, value]) => ({ name, value })),
        body: '',
      }),
    );
    this.#names.set(`${target.tabId} ${revived.requestId}`, requestId);
    return revived;
  }

  async #next(key: string, networkId: string | undefined, command: Promise<unknown>): Promise<PausedEvent> {
    const { promise, resolve, reject } = Promise.withResolvers<PausedEvent>();
    const giveUp = (): void => reject(new Error('The request was given up.'));
    const timeout = setTimeout(giveUp, SILENT_MS);
    this.#giveUp.set(networkId, giveUp);
    this.#awaited.set(key, (event) => {
      this.#awaited.delete(key);
      resolve(event);
    });
    command.catch(reject);
    return promise.finally(() => {
      clearTimeout(timeout);
      this.#giveUp.delete(networkId);
      this.#awaited.delete(key);
    });
  }
}
