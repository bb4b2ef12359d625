import { parseAddress } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import { spend } from '../../policy/burst.ts';
import type { Allowance } from '../../policy/burst.ts';
import { looksLikeImage } from '../../policy/image-address.ts';
import { imagesClosedAt, pageRequestRefusal } from '../../policy/page-request.ts';
import { pictureOf } from '../../policy/picture.ts';
import type { Answers } from './answers.ts';
import type { Core } from './core.ts';
import type { AgentTab } from './memory.ts';
import { PartAnswers } from './part-answers.ts';
import type { PausedRequest } from './paused-request.ts';
import { TileQueue } from './tile-queue.ts';
import type { Turns } from './turns.ts';

const DATA_TYPES = ['XHR', 'Fetch', 'Document', 'EventSource', 'Prefetch', 'Ping', 'Other'];
/** A page may try hundreds of refused requests. The activity log needs only the first few. */
const LOGGED_A_PAGE = 10;

interface Tally {
  page: number | undefined;
  logged: number;
  parts?: Allowance;
  data?: Allowance;
}

const isResting = ({ state }: AgentTab): boolean => state.page?.rest !== undefined && !state.next;

/** Only its answer tells a list of pages to fetch ahead from any `Other` request, or shows that a download has left. */
const isKnownByAnswer = ({ event, isDownload }: PausedRequest): boolean =>
  event.resourceType === 'Other' || isDownload;

/** Judges what the agent's pages ask for by themselves. */
export class PageRequests {
  readonly #core: Core;
  readonly #turns: Turns;
  readonly #answers: PartAnswers;
  readonly #tiles = new TileQueue();
  readonly #tallies = new WeakMap<AgentTab, Tally>();

  constructor(core: Core, turns: Turns, answers: Answers) {
    this.#core = core;
    this.#turns = turns;
    this.#answers = new PartAnswers(core, answers, this.#tiles);
    for (const event of ['Network.responseReceived', 'Network.loadingFailed'] as const)
      core.debugging.on(event, (_, { requestId }) => this.#tiles.ended(requestId));
  }

  pass(paused: PausedRequest, tab: AgentTab): Promise<void> {
    return paused.isAnswered ? this.#answered(paused, tab) : this.#asked(paused, tab);
  }

  async #asked(paused: PausedRequest, tab: AgentTab): Promise<void> {
    const address = parseAddress(paused.url);
    if (!address) return paused.block();
    const { rules } = this.#core;
    const { resourceType, networkId } = paused.event;
    // A redirect has been answered, and goes on under the same id.
    if (networkId !== undefined) this.#tiles.ended(networkId);
    const pageHosts = this.#pageHosts(paused, tab);
    const isImage = resourceType === 'Image';

    const refusal =
      pageRequestRefusal(rules.at, { address, isImage, pageHosts }) ??
      (rules.judges(address.host) ? await this.#archiveRefusal(paused, tab, address) : undefined);
    if (refusal) return this.#block(paused, tab, refusal);
    this.#answers.expect(paused.event, rules.judges(address.host));
    const seeAnswer =
      isKnownByAnswer(paused) || (DATA_TYPES.includes(resourceType) && this.#imagesClosed(paused, tab));
    const isTile = rules.judges(address.host) && pictureOf(address)?.tiled === true;
    if (!isTile || networkId === undefined) return paused.goOn(seeAnswer);
    return this.#tiles.send(address.host, networkId, async () => {
      // The site may have begun to rest while the tile waited.
      const resting = isResting(tab);
      await (resting ? this.#block(paused, tab, 'resting') : paused.goOn(seeAnswer));
      return !resting;
    });
  }

  #answered(paused: PausedRequest, tab: AgentTab): Promise<void> {
    if (paused.isFetchAheadAnswer) return paused.block();
    const closed = paused.isImageAnswer && (!isKnownByAnswer(paused) || this.#imagesClosed(paused, tab));
    return closed ? this.#block(paused, tab, 'needs-permission') : paused.goOn();
  }

  #imagesClosed(paused: PausedRequest, tab: AgentTab): boolean {
    const hosts = [parseAddress(paused.url)?.host, ...this.#pageHosts(paused, tab)];
    return hosts.some((host) => imagesClosedAt(this.#core.rules.at, host));
  }

  /** A new page's first requests may come before word of its commit. A frame names itself as referrer. */
  #pageHosts(paused: PausedRequest, tab: AgentTab): string[] {
    const referrer = parseAddress(paused.requestHeader('referer') ?? '')?.host;
    const [shown, coming] = [tab.state.page, tab.state.next].map(
      (page) => page && parseAddress(page.url)?.host,
    );
    const tops = coming !== undefined && coming === referrer ? [coming] : [shown, coming];
    return [...tops, referrer].filter((host) => host !== undefined);
  }

  async #archiveRefusal(paused: PausedRequest, tab: AgentTab, address: Address): Promise<string | undefined> {
    const { resourceType } = paused.event;
    if (isResting(tab)) return 'resting';
    if (paused.isUpload) return 'upload';
    // A page fetched ahead would later open without being counted or paced.
    if (resourceType === 'Prefetch' || paused.requestHeader('sec-purpose')) return 'prefetch';

    const isPicture = resourceType === 'Image' || looksLikeImage(address);
    const kind = !isPicture && DATA_TYPES.includes(resourceType) ? 'data' : 'parts';
    const tally = this.#tallyOf(tab);
    const allowance = spend(kind, tally[kind], performance.now());
    if (!allowance) return 'burst';
    tally[kind] = allowance;
    return isPicture || resourceType === 'Document' ? this.#turns.refusalOf(paused, tab, address) : undefined;
  }

  #tallyOf(tab: AgentTab): Tally {
    const page = tab.state.page?.id;
    const tally = this.#tallies.get(tab) ?? { page, logged: 0 };
    if (tally.page !== page) Object.assign(tally, { page, logged: 0 });
    this.#tallies.set(tab, tally);
    return tally;
  }

  #block(paused: PausedRequest, tab: AgentTab, code: string): Promise<void> {
    if (this.#tallyOf(tab).logged++ < LOGGED_A_PAGE) this.#core.noteBlocked(paused.tabId, paused.url, code);
    return paused.block();
  }
}
