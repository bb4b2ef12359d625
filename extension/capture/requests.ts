import { withoutFragment } from '../../policy/address.ts';
import type { NewsOf, Target } from '../guard/debugging.ts';

const KINDS = ['Image', 'XHR', 'Fetch', 'Document'];
const MOST_REQUESTS = 20_000;
const MOST_EARLY = 200;
/** A picture that stays silent for longer is a counter, and a script's request a long poll. */
const SILENT_PICTURE_MS = 10_000;
const SLOW_ANSWER_MS = 3000;
/** Viewers ask this far ahead for the next images. */
const NEIGHBOURS_BEFORE = 4;

/** A request of the page's own, as the debugger saw it. */
export interface PageRequest {
  id: string;
  loaderId: string;
  target: Target;
  kind: string;
  /** The address asked for, then each that it was redirected to. */
  urls: string[];
  state: 'pending' | 'finished' | 'failed' | 'blocked' | 'cancelled';
  status?: number;
  mimeType?: string;
  headers?: Record<string, string>;
  started: number;
  lastHeard: number;
}

export function headerOf(request: PageRequest, name: string): string | undefined {
  return Object.entries(request.headers ?? {}).find(([key]) => key.toLowerCase() === name)?.[1];
}

export function isPicture({ kind, mimeType }: PageRequest): boolean {
  return kind === 'Image' || mimeType?.startsWith('image/') === true;
}

/** It came whole, and with a status that says it is what was asked for. */
export function isAnswered({ state, status }: PageRequest): boolean {
  return state === 'finished' && (status === 200 || status === 304);
}

/** The images of one book come from one script, or from folders that differ at most by a number. */
function seriesOf({ kind, urls: [url = ''] }: PageRequest): string {
  const [path = '', query] = url.split('?');
  const isScript = query !== undefined && !/\.(?:jpe?g|png|webp)$/i.test(path);
  return `${kind} ${(isScript ? path : path.replace(/[^/]*$/, '')).replace(/\d+/g, '0')}`;
}

/** What a tab has requested since its page was opened. */
export class Requests {
  readonly #byId = new Map<string, PageRequest>();
  readonly #byUrl = new Map<string, PageRequest[]>();
  /** The network may tell a request's status before a busy page tells of the request. */
  readonly #earlyStatus = new Map<string, number>();
  lastHeard = 0;

  sent(
    target: Target,
    { requestId: id, loaderId, type: kind = 'Other', request }: NewsOf<'Network.requestWillBeSent'>,
    now: number,
  ): void {
    if (!KINDS.includes(kind) || request.url.startsWith('data:')) return;
    // The guard revives a request that has waited by a redirect to itself.
    if (this.#byId.get(id)?.urls.at(-1) === request.url) return;
    const record = this.#byId.get(id) ?? {
      ...{ id, loaderId, target, kind, urls: [] },
      ...{ state: 'pending' as const, started: now, lastHeard: now },
    };
    const status = this.#earlyStatus.get(id);
    if (status !== undefined) record.status = status;
    this.#earlyStatus.delete(id);
    record.urls.push(request.url);
    this.#byId.set(id, record);
    this.#byUrl.set(request.url, [...this.of(request.url), record]);
    this.lastHeard = now;
    const [oldest] = this.#byId.values();
    if (oldest && this.#byId.size > MOST_REQUESTS) this.#forget(oldest);
  }

  heard(target: Target, id: string, news: Partial<PageRequest>, now: number): void {
    const record = this.#byId.get(id);
    if (!record) {
      if (news.status !== undefined) this.#earlyStatus.set(id, news.status);
      const [oldest = ''] = this.#earlyStatus.keys();
      if (this.#earlyStatus.size > MOST_EARLY) this.#earlyStatus.delete(oldest);
      return;
    }
    // The request for a frame of another site begins in its parent and ends in the frame.
    Object.assign(record, news, { target, lastHeard: now });
    this.lastHeard = now;
  }

  /** A worker or frame has ended, and Chrome says no more of its requests. A frame's next page lives on. */
  cancelIn(sessionId: string): void {
    for (const record of this.all()) {
      const { target, state, kind } = record;
      if (target.sessionId === sessionId && state === 'pending' && kind !== 'Document')
        record.state = 'cancelled';
    }
  }

  /** Another page has taken the tab. */
  keepOnly(loaderId: string): void {
    for (const record of this.all()) if (record.loaderId !== loaderId) this.#forget(record);
  }

  #forget(record: PageRequest): void {
    this.#byId.delete(record.id);
    for (const url of record.urls) {
      const others = this.of(url).filter((other) => other !== record);
      if (others.length > 0) this.#byUrl.set(url, others);
      else this.#byUrl.delete(url);
    }
  }

  /** The earliest first. */
  all(): PageRequest[] {
    return [...this.#byId.values()];
  }

  withId(id: string): PageRequest | undefined {
    return this.#byId.get(id);
  }

  of(url: string): PageRequest[] {
    return this.#byUrl.get(withoutFragment(url)) ?? [];
  }

  /** The request that tells how this address fared: one that brought it, or else the latest. */
  outcomeOf(url: string): PageRequest | undefined {
    const tried = this.of(url).filter(({ state }) => state !== 'cancelled');
    return tried.findLast(isAnswered) ?? tried.at(-1);
  }

  /** Whether something is on its way that could change the picture. `includingSilent` waits out a silent image too. */
  underWay(now: number, includingSilent: boolean): boolean {
    const isAlive = (request: PageRequest): boolean =>
      isPicture(request)
        ? includingSilent || now - request.lastHeard < SILENT_PICTURE_MS
        : now - request.started < SLOW_ANSWER_MS;
    return this.all().some((request) => request.state === 'pending' && isAlive(request));
  }

  /** The requests for other images of this one's book: the last few before it, and all after it. */
  #neighboursOf(url: string): PageRequest[] {
    const all = this.all();
    const fetched = (request: PageRequest): boolean =>
      request.kind !== 'Image' && isPicture(request) && isAnswered(request);
    const shown = url.startsWith('blob:') ? all.findLast(fetched) : this.outcomeOf(url);
    if (!shown) return [];
    const series = all.filter((request) => seriesOf(request) === seriesOf(shown));
    return series.slice(Math.max(0, series.indexOf(shown) - NEIGHBOURS_BEFORE));
  }

  /**
   * Whether the viewer awaits an image beside this one, which may be the one that its number names. Turned
   * twice in a hurry, it shows the first image beside the second number. A spread shows whichever leaf came first.
   */
  awaitsNeighbourOf(url: string): boolean {
    return this.#neighboursOf(url).some(({ state }) => state === 'pending');
  }

  /** The request for such an image, if it has failed and no later one has brought it. */
  failedNeighbourOf(url: string): PageRequest | undefined {
    return this.#neighboursOf(url).find(
      (request) =>
        (request.state === 'failed' || (request.status ?? 0) >= 400) &&
        this.outcomeOf(request.urls[0] ?? '') === request,
    );
  }
}
