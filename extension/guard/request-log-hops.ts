import type { TabRequest } from '../../protocol/request-log.ts';
import { Listeners } from '../platform/listeners.ts';

/** Chrome's word that a request has ended may overtake its word of what went on the wire. */
const LATE_NEWS_MS = 5000;
/** A request of which nothing more is heard is forgotten, such as one whose frame has gone. */
const LIFE_MS = 10 * 60_000;
/** A request that is handed over goes on the wire or is answered from the cache within this time, as a rule. */
const LEAVES_WITHIN_MS = 2000;

/** What is known of a request as it is handed to the network. */
export type Handed = Omit<TabRequest, 'wall' | 'key' | 'status' | 'failure' | 'evidence'>;

/** One request, or one hop of a redirect. */
export interface Hop {
  /** Chrome's id, which the hops of a redirect share. */
  id: string;
  /** Orders the hops of one id. */
  index: number;
  request: TabRequest;
  /** Chrome will not say whether it goes on the wire, as for a link with `download`. */
  isHidden: boolean;
  /** It belongs in the log. */
  left: boolean;
  /** The host lacks it, or its answer. */
  untold: boolean;
  endedAt?: number;
}

const ASKS_FOR_LOGIN = [401, 407];

/** Follows requests from the network's door, and tells those that left from those that did not. */
export class Hops {
  readonly onChange = new Listeners<[Hop]>();
  readonly onForget = new Listeners<[Hop]>();
  readonly #byId = new Map<string, Hop[]>();
  readonly #untold = new Set<Hop>();

  /** Takes up those that an earlier worker has kept. */
  adopt(kept: Hop[]): void {
    for (const hop of kept.toSorted((one, other) => one.index - other.index)) {
      this.#byId.set(hop.id, [...this.#of(hop.id), hop]);
      if (hop.untold) this.#untold.add(hop);
    }
  }

  get isEmpty(): boolean {
    return this.#byId.size === 0;
  }

  get untoldCount(): number {
    return this.#untold.size;
  }

  /** `after` names the hop that has redirected to it, where that has another id. */
  handed(id: string, handed: Handed, now: number, hidden?: { after: string | undefined }): void {
    const earlier = this.#of(hidden?.after ?? id).at(-1);
    const cause = earlier?.left ? 'redirect' : handed.cause;
    // An earlier hop that never left was a redirect from Chrome's cache.
    if (earlier && !earlier.left) this.#forget(earlier);
    this.#add(id, { ...handed, cause }, now, hidden !== undefined);
  }

  /** It has been written to a connection. Chrome does so once more where the server asks for a login. */
  wentOnWire(id: string, now: number): void {
    const last = this.#of(id).at(-1);
    // Otherwise this is late word, or after a redirect the word of a hop to a site that is not judged.
    if (!last || (last.left && !ASKS_FOR_LOGIN.includes(last.request.status ?? 0))) return;
    const hop = last.left ? this.#add(id, last.request, now, false) : last;
    this.#leaves(hop, { wall: now });
  }

  /** The server's own status, which is 304 where the page is given a 200 from the cache. */
  answered(id: string, status: number): void {
    const hop = this.#of(id).find((each) => (each.left || each.isHidden) && each.request.status === null);
    if (hop) this.#leaves(hop, { status, failure: null, evidence: 'seen' });
  }

  /**
   * Of a page that has been parked, Chrome does not say that it goes on the wire. A server's answer
   * proves it too, and a failure after which one may have had it puts it in doubt.
   */
  inferred(id: string, status: number | undefined): void {
    const hop = this.#of(id).at(-1);
    if (!hop || hop.left || hop.endedAt !== undefined) return;
    this.#leaves(hop, status === undefined ? { evidence: 'unseen' } : { status });
  }

  /** Chrome has done with it: it has its answer, from wherever, or has failed. */
  ended(id: string, now: number, failure: string | null = null): void {
    for (const hop of this.#of(id).filter(({ endedAt }) => endedAt === undefined)) {
      hop.endedAt = now;
      const fails = failure !== null && hop.request.status === null;
      if (fails) hop.request = { ...hop.request, failure };
      if (fails && hop.isHidden && !hop.left) this.#leaves(hop, { evidence: 'unseen' });
      else if (fails && hop.left) this.#leaves(hop, {});
      else this.onChange.tell(hop);
    }
  }

  /** It is known not to have reached any server. */
  neverLeft(id: string): void {
    for (const hop of this.#of(id)) if (!hop.left) this.#forget(hop);
  }

  /** Chrome tells us no more of this tab. What it was handed just now may still leave. */
  tabGone(tabId: number, now: number): void {
    for (const hop of this.#all().filter(({ request }) => request.tabId === tabId)) {
      const isUndecided = !hop.left && hop.endedAt === undefined;
      if (isUndecided && now - hop.request.wall <= LEAVES_WITHIN_MS)
        this.#leaves(hop, { evidence: 'unseen' });
      this.ended(hop.id, now);
    }
  }

  /** Logs the hidden requests that have waited long enough for an answer, and forgets what is over. */
  sweep(now: number): void {
    for (const hop of this.#all()) {
      const age = now - hop.request.wall;
      if (hop.isHidden && !hop.left && age >= LEAVES_WITHIN_MS) this.#leaves(hop, { evidence: 'unseen' });
      const isOver = hop.endedAt === undefined ? age > LIFE_MS : now - hop.endedAt > LATE_NEWS_MS;
      if (isOver && !hop.untold) this.#forget(hop);
    }
  }

  /** Some of what the host lacks, and the function to call once it has that. */
  untold(most: number): { requests: TabRequest[]; told: () => void } {
    const batch = [...this.#untold].slice(0, most).map((hop) => ({ hop, request: hop.request }));
    const told = (): void => {
      // An answer may have come meanwhile.
      for (const { hop } of batch.filter((sent) => sent.hop.request === sent.request)) {
        hop.untold = false;
        this.#untold.delete(hop);
        this.onChange.tell(hop);
      }
    };
    return { requests: batch.map(({ request }) => request), told };
  }

  #of(id: string): Hop[] {
    return this.#byId.get(id) ?? [];
  }

  #all(): Hop[] {
    return [...this.#byId.values()].flat();
  }

  #add(id: string, handed: Handed, wall: number, isHidden: boolean): Hop {
    const earlier = this.#of(id);
    const hop: Hop = {
      ...{ id, index: (earlier.at(-1)?.index ?? 0) + 1, isHidden, left: false, untold: false },
      request: { ...handed, wall, key: crypto.randomUUID(), status: null, failure: null, evidence: 'seen' },
    };
    this.#byId.set(id, [...earlier, hop]);
    this.onChange.tell(hop);
    return hop;
  }

  #leaves(hop: Hop, news: Partial<TabRequest>): void {
    Object.assign(hop, { left: true, untold: true, request: { ...hop.request, ...news } });
    this.#untold.add(hop);
    this.onChange.tell(hop);
  }

  #forget(hop: Hop): void {
    const others = this.#of(hop.id).filter((other) => other !== hop);
    if (others.length > 0) this.#byId.set(hop.id, others);
    else this.#byId.delete(hop.id);
    this.onForget.tell(hop);
  }
}
