import { FETCH_AHEAD_HEADER } from '../../policy/browser-rules.ts';
import type { TabCause } from '../../policy/cause.ts';
import { NOTICE_HEADERS, noticePage } from '../../policy/notice-page.ts';
import type { Notice } from '../../policy/notice-page.ts';
import { messageOf } from '../../protocol/errors.ts';
import type { Command, Debugging, NewsOf, ParamsOf, ResultOf, Target } from './debugging.ts';
import type { Departures } from './departures.ts';
import type { Parking } from './parking.ts';

export type PausedEvent = NewsOf<'Fetch.requestPaused'>;

interface Parts {
  debugging: Debugging;
  departures: Departures<PausedRequest>;
  parking: Parking;
}

const PARK_AFTER_MS = 100;

function base64(text: string): string {
  return btoa(Array.from(new TextEncoder().encode(text), (byte) => String.fromCharCode(byte)).join(''));
}

/** A request of an agent's tab that waits for our word, before it leaves or with its answer. */
export class PausedRequest {
  readonly tabId: number;
  readonly sessionId: string | undefined;
  readonly event: PausedEvent;
  /** Chrome has refused our word, because of what the tab shows. */
  lockedOut = false;
  /** Known by the time that it leaves. */
  cause: TabCause = 'page';
  readonly #core: Parts;
  #parkingDue: ReturnType<typeof setTimeout> | undefined;
  #parked: Promise<void> | undefined;
  #hasWord = false;

  constructor(core: Parts, target: Target, event: PausedEvent) {
    this.tabId = target.tabId;
    this.sessionId = target.sessionId;
    this.event = event;
    this.#core = core;
  }

  /** It may have to wait. Most such requests have our word within this time, and are spared the detour. */
  parkAfter(ms = PARK_AFTER_MS): void {
    this.#parkingDue ??= setTimeout(() => this.park(), ms);
  }

  /** From now on it cannot leave without our word. A CORS preflight would not survive that. */
  park(): void {
    if (this.#hasWord || this.event.request.method === 'OPTIONS') return;
    this.#parked ??= this.#core.parking.park(this.#target, this.event).catch(console.debug);
  }

  get #target(): Target {
    return { tabId: this.tabId, sessionId: this.sessionId };
  }

  #noteLockOut = (error: unknown): never => {
    this.lockedOut ||= messageOf(error).includes('Cannot attach');
    throw error;
  };

  #gotWord(): void {
    this.#hasWord = true;
    clearTimeout(this.#parkingDue);
  }

  async #send<Method extends Command>(
    method: Method,
    params?: Omit<ParamsOf<Method>, 'requestId'>,
    { requestId } = this.event,
  ): Promise<ResultOf<Method>> {
    this.#gotWord();
    if (this.#parked) await this.#parked;
    return this.#core.debugging.send(this.#target, method, { requestId, ...params }).catch(this.#noteLockOut);
  }

  /** Names this hop of the request, before it leaves and with its answer. */
  get hop(): string {
    return this.#core.parking.nameOf(this.tabId, this.event.requestId);
  }

  get redirectedFrom(): string | undefined {
    const { redirectedRequestId } = this.event;
    return redirectedRequestId && this.#core.parking.nameOf(this.tabId, redirectedRequestId);
  }

  get url(): string {
    return this.event.request.url;
  }

  get isAnswered(): boolean {
    return this.event.responseStatusCode !== undefined || this.event.responseErrorReason !== undefined;
  }

  /** What a link with `download` asks for looks like a page, but leaves the tab as it is. */
  get isDownload(): boolean {
    return this.event.networkId === undefined;
  }

  get isImageAnswer(): boolean {
    return /^image\//i.test(this.answerHeader('content-type') ?? '');
  }

  /** A list of pages to fetch ahead. The debugger is not shown those. */
  get isFetchAheadAnswer(): boolean {
    return (
      this.event.responseHeaders?.some(({ value }) => /application\/speculationrules\+json/i.test(value)) ===
      true
    );
  }

  /** A file that a form or a script sends. The debugger is not shown the bytes of one on disk. */
  get isUpload(): boolean {
    const { hasPostData, postDataEntries = [] } = this.event.request;
    const type = this.requestHeader('content-type') ?? '';
    if (!hasPostData) return false;
    if (/^(?:image|audio|video)\/|^application\/(?:pdf|zip)/i.test(type)) return true;
    if (!/^multipart\//i.test(type)) return false;
    const text = postDataEntries.map(({ bytes = '' }) => atob(bytes)).join('');
    return text === '' || /filename\*?=(?!"")/i.test(text);
  }

  requestHeader(name: string): string | undefined {
    return Object.entries(this.event.request.headers).find(([each]) => each.toLowerCase() === name)?.[1];
  }

  answerHeader(name: string): string | undefined {
    return this.answerHeaderLines(name)[0];
  }

  answerHeaderLines(name: string): string[] {
    const headers = this.event.responseHeaders ?? [];
    return headers.filter((header) => header.name.toLowerCase() === name).map((header) => header.value);
  }

  async answerText(): Promise<string> {
    const { body, base64Encoded } = await this.#send('Fetch.getResponseBody');
    return base64Encoded ? atob(body) : body;
  }

  /** With `seeAnswer`, it pauses again when the answer's headers are in. */
  goOn(seeAnswer = false): Promise<void> {
    if (!this.isAnswered) return this.#leave(seeAnswer);
    if (this.answerHeader(FETCH_AHEAD_HEADER) === undefined) return this.#send('Fetch.continueRequest');
    const { responseStatusCode, responseHeaders = [] } = this.event;
    return this.#send('Fetch.continueResponse', {
      responseCode: responseStatusCode,
      // Chrome refuses a status such as 520 without one.
      responsePhrase: 'Answered',
      responseHeaders: responseHeaders.filter(({ name }) => name.toLowerCase() !== FETCH_AHEAD_HEADER),
    });
  }

  async #leave(interceptResponse: boolean): Promise<void> {
    const { departures, parking } = this.#core;
    this.#gotWord();
    const revive = (): Promise<PausedEvent> => parking.revive(this.#target, this.event);
    const paused = this.#parked ? await this.#parked.then(revive).catch(this.#noteLockOut) : this.event;
    if (departures.isBarred(this))
      return this.#send('Fetch.failRequest', { errorReason: 'BlockedByClient' }, paused);
    departures.onLeave.tell(this);
    // Parking has cost it its `Referer`.
    const headers = Object.entries(this.event.request.headers).map(([name, value]) => ({ name, value }));
    return this.#send(
      'Fetch.continueRequest',
      { interceptResponse, ...(this.#parked && { headers }) },
      paused,
    );
  }

  block(): Promise<void> {
    return this.#send('Fetch.failRequest', { errorReason: 'BlockedByClient' });
  }

  redirect(url: string): Promise<void> {
    return this.#answer(307, { location: url, 'cache-control': 'no-store' }, '');
  }

  show(status: number, notice: Notice): Promise<void> {
    return this.#answer(status, NOTICE_HEADERS, noticePage(notice));
  }

  #answer(responseCode: number, headers: Record<string, string>, body: string): Promise<void> {
    const responseHeaders = Object.entries(headers).map(([name, value]) => ({ name, value }));
    return this.#send('Fetch.fulfillRequest', { responseCode, responseHeaders, body: base64(body) });
  }
}
