import { parseAddress } from '../../policy/address.ts';
import type { Address } from '../../policy/address.ts';
import { spend } from '../../policy/burst.ts';
import type { Allowance } from '../../policy/burst.ts';
import { looksLikeImage } from '../../policy/image-address.ts';
import { imagesClosedAt, pageRequestRefusal } from '../../policy/page-request.ts';
import { pictureOf } from '../../policy/picture.ts';
import type { Ask } from '../../policy/turn-taking.ts';
import type { Failure } from '../../protocol/errors.ts';
import { Recent } from '../platform/recent.ts';
import type { Answers } from './answers.ts';
import type { Core } from './core.ts';
import type { Made, Makers } from './makers.ts';
import type { AgentTab } from './memory.ts';
import { PartAnswers } from './part-answers.ts';
import type { PausedRequest } from './paused-request.ts';
import { TileQueue } from './tile-queue.ts';
import { TURN_GIVEN_UP } from './turn-words.ts';
import { askingPage } from './turns.ts';
import type { Turns } from './turns.ts';

const CONTENT_TYPES = ['XHR', 'Fetch', 'Document', 'EventSource'];
const DATA_TYPES = [...CONTENT_TYPES, 'Prefetch', 'Ping', 'Other'];
/** A page may try hundreds of refused requests. The activity log needs only the first few. */
const LOGGED_A_PAGE = 10;
/** A queue of tiles that moves more quickly is not worth slowing. */
const TILE_PARKS_MS = 500;

interface Tally {
  page: number | undefined;
  logged: number;
  parts?: Allowance;
  data?: Allowance;
}

const rests = ({ state }: AgentTab): boolean => state.page?.rest !== undefined && !state.next;

/** Only its answer tells a list of pages to fetch ahead from any `Other` request, or shows that a download has left. */
const isKnownByAnswer = ({ event, isDownload }: PausedRequest): boolean =>
  event.resourceType === 'Other' || isDownload;

type Content = Omit<Ask, 'maker'>;

/** What a page posts to a third site, such as its statistics, brings it nothing. */
function contentOf(
  { event }: PausedRequest,
  address: Address,
  { isOwnSite, isShownAsScan }: Record<'isOwnSite' | 'isShownAsScan', boolean>,
): Content {
  const { resourceType, request } = event;
  const id = `${request.method} ${address.href}`;
  if (resourceType === 'Image' || (resourceType !== 'Document' && looksLikeImage(address))) {
    const picture = pictureOf(address, isShownAsScan);
    return picture ? { kind: picture.tiled ? 'tile' : 'picture', id: picture.id } : { kind: 'part', id };
  }
  const isData = CONTENT_TYPES.includes(resourceType) && (isOwnSite || request.method === 'GET');
  return { kind: isData ? 'data' : 'part', id };
}

/** Judges what an open page of the agent's asks for. */
export class PageRequests {
  readonly #core: Core;
  readonly #turns: Turns;
  readonly #answers: PartAnswers;
  readonly #makers: Makers;
  readonly #tiles = new TileQueue();
  readonly #shownAsScans = new Recent<true>();
  readonly #tallies = new WeakMap<AgentTab, Tally>();

  constructor(core: Core, turns: Turns, answers: Answers, makers: Makers) {
    this.#core = core;
    this.#turns = turns;
    this.#makers = makers;
    this.#answers = new PartAnswers(core, answers, this.#tiles);
    for (const event of ['Network.responseReceived', 'Network.loadingFailed'] as const)
      core.debugging.on(event, (_, { requestId }) => this.#tiles.ended(requestId));
  }

  showsAsScan(url: string): void {
    this.#shownAsScans.set(url, true);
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

    const closed = pageRequestRefusal(rules.at, { address, isImage, pageHosts });
    if (closed) return this.#block(paused, tab, closed);
    const seeAnswer =
      isKnownByAnswer(paused) || (DATA_TYPES.includes(resourceType) && this.#imagesClosed(paused, tab));
    const page = askingPage(tab)?.url;
    const isOnJudgedPage = rules.judges(parseAddress(page ?? '')?.host);
    if (!isOnJudgedPage && !rules.judges(address.host)) return paused.goOn(seeAnswer);

    const isResting = (): boolean => rests(tab) || this.#answers.isPaused(tab, address.host);
    const refusal = isResting() ? 'resting' : this.#ownRefusal(paused, tab, address);
    if (refusal) return this.#block(paused, tab, refusal);
    const made = await this.#makers.of(paused);
    const content = contentOf(paused, address, {
      isOwnSite: pageHosts.includes(address.host) || rules.at(address.host).length > 0,
      isShownAsScan: this.#shownAsScans.has(paused.url),
    });
    const missed = await this.#awaitTurn(paused, tab, content, made);
    if (missed)
      return missed.code === TURN_GIVEN_UP.code ? paused.block() : this.#block(paused, tab, missed.code);

    const isPicture = content.kind === 'picture' || content.kind === 'tile';
    this.#answers.expect(paused.event, { tab, feeds: isPicture && isOnJudgedPage ? page : undefined });
    const leave = async (): Promise<boolean> => {
      // The site may have begun to rest while the request waited.
      const resting = isResting();
      await (resting ? this.#block(paused, tab, 'resting') : paused.goOn(seeAnswer));
      return !resting;
    };
    if (content.kind === 'tile') paused.parkAfter(TILE_PARKS_MS);
    await (content.kind === 'tile' && networkId !== undefined
      ? this.#tiles.send(address.host, networkId, leave)
      : leave());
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

  #ownRefusal(paused: PausedRequest, tab: AgentTab, address: Address): string | undefined {
    const { resourceType } = paused.event;
    if (paused.isUpload) return 'upload';
    // A page fetched ahead would later open without being counted or paced.
    if (resourceType === 'Prefetch' || paused.requestHeader('sec-purpose')) return 'prefetch';

    const kind = DATA_TYPES.includes(resourceType) && !looksLikeImage(address) ? 'data' : 'parts';
    if (kind === 'data' && this.#turns.carries(tab)) return undefined;
    const tally = this.#tallyOf(tab);
    const allowance = spend(kind, tally[kind], performance.now());
    if (allowance) tally[kind] = allowance;
    return allowance ? undefined : 'burst';
  }

  async #awaitTurn(
    paused: PausedRequest,
    tab: AgentTab,
    content: Content,
    made: Made,
  ): Promise<Failure | undefined> {
    const { cause, host } = made.judged ?? {};
    const to = parseAddress(paused.url)?.host;
    // It follows its own redirect or preflight, which has had the turn.
    if (cause !== undefined && (host === to || cause === 'page')) {
      paused.cause = cause;
      const mayBeClosed = cause !== 'page' && (cause === 'script' || content.kind === 'data');
      const url = cause === 'script' ? paused.url : (askingPage(tab)?.url ?? paused.url);
      return mayBeClosed ? this.#turns.closedTo(paused, { url, asks: paused.url }) : undefined;
    }
    const refusal = await this.#turns.refusalOf(paused, tab, { ...content, maker: made.maker }, made);
    made.judged = { cause: paused.cause, host: to };
    return refusal;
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
