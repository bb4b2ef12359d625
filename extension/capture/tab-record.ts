import type * as z from 'zod';
import { parseAddress } from '../../policy/address.ts';
import { asOurs } from '../../policy/request-maker.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import type { Debugging, Target } from '../guard/debugging.ts';
import type { Commit } from '../guard/navigation/events.ts';
import { addressHint } from './address-hint.ts';
import { chooseScan } from './choice.ts';
import type { Choice } from './choice.ts';
import { PaintTimes } from './paint-times.ts';
import { Painting } from './paint.ts';
import { PROBE } from './probe/names.ts';
import { isPicture, Requests } from './requests.ts';
import type { PageRequest } from './requests.ts';
import { ANSWERS } from './probe/reports.ts';
import type { Place, Report, Statement, View } from './probe/reports.ts';
import { ScanHistory } from './scan-history.ts';
import { followedOf, standingOf } from './standing.ts';
import type { Standing } from './standing.ts';

const MOST_FRAMES = 100;
const MOST_ALIASES = 20;

/** A document in which a probe runs. */
export interface Frame {
  target: Target;
  contextId: number;
  view: View;
}

/** An address in one spelling. Its fragment counts, since viewers keep their place there. */
export function nameOf(url: string): string {
  const address = parseAddress(url);
  return address ? address.href.replace(/^https?:/, '') + address.fragment : url;
}

function shownBy(choice: Choice): string {
  const pictures = choice.kind === 'scan' ? choice.leaves : [choice.picture];
  return [choice.kind, ...pictures.map((picture) => picture?.key)].join(' ');
}

/** All that we know of one tab of the agent's. */
export class TabRecord {
  readonly id: number;
  readonly requests = new Requests();
  readonly frames = new Map<string, Frame>();
  /** The books whose viewer this page is, each with the name that the viewer gives it. */
  readonly books = new Map<string, string>();
  history = new ScanHistory([]);
  choice: Choice = { kind: 'nothing' };
  /** Where the viewer stands in its book. */
  stated: Standing | undefined;
  /** The number that `history` follows. */
  followed: Place | undefined;
  url = '';
  /** The address that the archive was asked for. A page may give itself others. */
  loadedUrl = '';
  /** When the page was opened, or last clicked. */
  usedAt = 0;
  /** The request that brought the page, until the page moves to another address. */
  pageRequest: PageRequest | undefined;
  /** When the page last showed something else. */
  changedAt = 0;
  parsed = false;
  gone = false;
  /** A save found this page of no use, so the next one opens it anew. */
  mustReload = false;
  /** It was clicked while nobody painted it. */
  unwatched = false;
  /** The page has gone to another path by itself, where it may show another book. */
  strayed = false;
  /** We are turning its viewer, or have been the last to do so. */
  turnedByUs: 'now' | 'earlier' | undefined;
  readonly painting: Painting;
  readonly paintTimes: PaintTimes;
  readonly #debugging: Debugging;
  /** Scans may be saved from its page. No other is painted outside a save. */
  #maySave = false;
  #bookCount: number | undefined;

  constructor(id: number, debugging: Debugging) {
    this.painting = new Painting(debugging, id);
    this.paintTimes = new PaintTimes(this.painting);
    this.id = id;
    this.#debugging = debugging;
  }

  /** The frame that shows the chosen picture. */
  get frame(): Frame | undefined {
    const { picture } = this.choice;
    return picture && [...this.frames.values()].find(({ view }) => view.pictures.includes(picture));
  }

  /** The frames that have a word on the book, the picture's own first. */
  get speaking(): Frame[] {
    const others = [...this.frames.values()].filter(
      ({ view }) => view.statements.length + addressHint(view.address).length > 0,
    );
    return [...new Set([this.frame ?? [], others].flat())];
  }

  get statements(): Statement[] {
    return this.speaking.flatMap(({ view }) => view.statements);
  }

  committed({ url, via, request, forwarded, isFetched }: Commit, maySave: boolean): void {
    const { first, touched, openedBy } = this.history;
    // A permalink's page, or a holding page, only led here.
    const passedThrough = !first && !touched && (forwarded || this.url === url);
    const aliases = [...(passedThrough ? openedBy : []), ...via.map(nameOf)].slice(-MOST_ALIASES);
    this.url = this.loadedUrl = url;
    this.usedAt = performance.now();
    this.unwatched = this.strayed = false;
    this.history = new ScanHistory([...aliases, nameOf(url)]);
    this.pageRequest = this.requests.withId(request);
    this.requests.keepOnly(request);
    this.parsed = false;
    this.mustReload = !isFetched;
    if (this.turnedByUs !== 'now') this.books.clear();
    this.#maySave = maySave;
    if (maySave) this.paintTimes.acted();
    this.dropFrames(() => true);
  }

  /** The length of the book that is being saved, by its record. */
  expectBookOf(count: number | undefined): void {
    this.#bookCount = count;
    this.#look();
  }

  requestEnded(id: string): void {
    const request = this.requests.withId(id);
    if (request && this.#maySave) this.paintTimes.requestEnded(isPicture(request));
  }

  /** A page that is changed while nobody paints it leaves a history that cannot be trusted. */
  #actedOn(): void {
    if (this.#maySave) this.paintTimes.acted();
    else this.mustReload ||= !this.painting.isOn;
  }

  movedTo(url: string): void {
    if (url === this.url) return;
    const samePath = parseAddress(url)?.path === parseAddress(this.url)?.path;
    this.strayed ||= !samePath && this.history.touched && !this.turnedByUs;
    this.url = url;
    this.pageRequest = undefined;
    this.#actedOn();
    this.history.addressChanged(nameOf(url), performance.now());
  }

  hear(target: Target, contextId: number, report: Report): void {
    if (report.kind === 'input') {
      if (this.turnedByUs === 'earlier') this.turnedByUs = undefined;
      this.usedAt = performance.now();
      this.#actedOn();
      this.unwatched ||= !this.painting.isOn;
      this.history.input();
      return;
    }
    const name = `${target.sessionId ?? ''} ${contextId}`;
    if (this.frames.size >= MOST_FRAMES && !this.frames.has(name)) return;
    const before = this.stated?.position;
    this.frames.set(name, { target, contextId, view: report.view });
    this.#look();
    if (before !== undefined && before !== this.stated?.position) this.#actedOn();
  }

  dropFrames(isGone: (frame: Frame) => boolean): void {
    for (const [name, frame] of this.frames) if (isGone(frame)) this.frames.delete(name);
    this.#look();
  }

  #look(): void {
    const pictures = [...this.frames.values()].flatMap(({ view }) => view.pictures);
    const before = this.choice;
    this.choice = chooseScan(pictures);
    const now = performance.now();
    if (shownBy(before) !== shownBy(this.choice)) this.changedAt = now;
    const { choice, statements } = this;
    this.stated = standingOf(choice, statements, this.#bookCount);
    this.followed = followedOf(this.stated, choice, statements);
    this.history.sees(choice, pictures, this.followed, now);
  }

  /** Looks at the frames that show pictures now, without waiting for them to report. */
  async refresh(): Promise<void> {
    const showing = [...this.frames].filter(([, { view }]) => view.address !== '');
    for (const [name, frame] of showing) {
      const view = await this.ask(frame, 'view').catch(() => undefined);
      // A report that came meanwhile is the later word.
      if (view && this.frames.get(name) === frame)
        this.hear(frame.target, frame.contextId, { kind: 'view', view });
    }
  }

  /** Calls a function of a frame's probe. An answer that is not as expected means a viewer we do not know. */
  async ask<Name extends keyof typeof ANSWERS>(
    { target, contextId }: Frame,
    name: Name,
    ...args: unknown[]
  ): Promise<z.infer<(typeof ANSWERS)[Name]>> {
    const expression = asOurs(
      `globalThis[Symbol.for('${PROBE}')].${name}(...${JSON.stringify(args)}) ?? null`,
    );
    const answer = await this.#debugging
      .send(target, 'Runtime.evaluate', {
        ...{ expression, contextId, returnByValue: true, silent: true, timeout: 10_000 },
      })
      .catch(() => undefined);
    if (this.gone) throw refuse.tabClosed();
    const parsed = ANSWERS[name].safeParse(answer?.result.value);
    if (!parsed.success || answer?.exceptionDetails) throw refuse.unknownViewer();
    return parsed.data as z.infer<(typeof ANSWERS)[Name]>;
  }
}
