import { parseAddress, samePage } from '../../policy/address.ts';
import { imagesClosedAt, pageRequestRefusal } from '../../policy/page-request.ts';
import { failureOf } from '../../protocol/errors.ts';
import type { Failure } from '../../protocol/errors.ts';
import { Listeners } from '../listeners.ts';
import type { Core } from './core.ts';
import type { Page } from './memory.ts';
import type { Navigations } from './navigations.ts';
import { refusalOverHolding } from './notices.ts';
import type { Watch } from './watch.ts';

const IMAGES_CLOSED: Failure = {
  code: 'needs-permission',
  message: "This page was showing images, which now need the human's permission.",
  hint: 'Open the address again to read the page without them.',
};

const NO_PAGE: Failure = {
  code: 'no-page',
  message: 'This address has been asked for, and gave a download or nothing in place of a page.',
  hint: 'Do not ask for it again. Go back, or open another address.',
};

/** Changes come in bunches, and one review serves them all. */
const REVIEW_AFTER_MS = 150;
const HISTORY_POLL_MS = 10;

interface Frame {
  parentId?: string;
  url: string;
  unreachableUrl?: string;
}

interface Failed {
  requestId: string;
  canceled?: boolean;
}

function isSame(one: string, other: string): boolean {
  const [first, second] = [parseAddress(one), parseAddress(other)];
  return first !== undefined && second !== undefined && samePage(first, second);
}

/** Follows what each of the agent's tabs shows, and takes a page away when its site closes. */
export class ShownPages {
  /** A tab shows another page, or its page has begun or ended a rest. */
  readonly onChange = new Listeners<[tabId: number]>();
  readonly #core: Core;
  readonly #navigations: Navigations;
  readonly #timers = new Map<number, ReturnType<typeof setTimeout>>();
  #reviewDue = false;

  constructor(core: Core, watch: Watch, navigations: Navigations) {
    this.#core = core;
    this.#navigations = navigations;
    core.debugging.on(
      'Page.frameNavigated',
      core.listener(({ tabId, sessionId }, { frame, type }: { frame: Frame; type: string }) => {
        const tab = core.memory.tabs.get(tabId);
        if (!tab || sessionId || frame.parentId) return;
        const url = frame.unreachableUrl ?? frame.url;
        const expected = type === 'BackForwardCacheRestore' ? [] : [tab.next, tab.overtaken];
        const judged = expected.find((page) => page && isSame(page.url, url));
        if (judged === tab.next) tab.next = undefined;
        tab.overtaken = undefined;
        const page = Object.assign(judged ?? { url, withImages: true }, {
          unreachable: frame.unreachableUrl !== undefined,
        });
        return this.#show(tabId, page, judged !== undefined);
      }),
    );
    core.debugging.on(
      'Network.loadingFailed',
      core.listener(({ tabId }, failed: Failed) => this.#notComing(tabId, failed)),
    );
    watch.onAttached.add(
      core.listener((tabId, url) => {
        const tab = core.memory.tabs.get(tabId);
        if (!tab) return;
        const found = { url, withImages: true, humans: url === tab.humansUrl };
        tab.humansUrl = undefined;
        return this.#show(tabId, tab.page && isSame(tab.page.url, url) ? tab.page : found, false);
      }),
    );
    // A worker that wakes has lost its timers.
    core.listener(() =>
      [...core.memory.tabs].map(([tabId, { page }]) => page && this.#resumeLater(tabId, page)),
    )();
  }

  /** Judges every shown page anew, as the rules or the ledger have changed. */
  review(): void {
    if (this.#reviewDue) return;
    this.#reviewDue = true;
    setTimeout(() => {
      this.#reviewDue = false;
      for (const [tabId, { page }] of this.#core.memory.tabs)
        if (page) this.#judge(tabId, page).catch(console.debug);
    }, REVIEW_AFTER_MS);
  }

  async #show(tabId: number, page: Page, judged: boolean): Promise<void> {
    const tab = this.#core.memory.tabs.get(tabId);
    if (!tab) return;
    tab.page = page;
    this.#core.memory.save();
    this.#resumeLater(tabId, page);
    this.onChange.tell(tabId);
    // The page's own answer may have rested its site.
    await this.#judge(tabId, page, judged);
  }

  /** A download or an empty answer leaves the page that was there. A holding page must then promise no more. */
  async #notComing(tabId: number, { requestId, canceled }: Failed): Promise<void> {
    const { memory, debugging } = this.#core;
    const tab = memory.tabs.get(tabId);
    if (tab?.next?.request !== requestId) return;
    const { page, next } = tab;
    tab.next = undefined;
    memory.save();
    if (!canceled || !page?.resumed || !next.answered) return;
    await this.#show(tabId, { url: page.url, notice: NO_PAGE }, true);
    await debugging.send({ tabId }, 'Runtime.evaluate', {
      expression: refusalOverHolding(NO_PAGE, page.url),
    });
  }

  #resumeLater(tabId: number, page: Page): void {
    if (page.holdMs !== undefined) this.#later(tabId, page, page.holdMs, () => this.#resume(tabId, page));
  }

  /** We hear of a page before Chrome's history does. Until then, a reload would bring the one before it. */
  async #resume(tabId: number, page: Page): Promise<void> {
    const { url = '', pendingUrl } = await chrome.tabs.get(tabId);
    if (this.#core.memory.tabs.get(tabId)?.page !== page || page.resumed) return;
    if (pendingUrl !== undefined || !isSame(url, page.url)) {
      this.#later(tabId, page, HISTORY_POLL_MS, () => this.#resume(tabId, page));
      return;
    }
    page.resumed = true;
    await chrome.tabs.reload(tabId);
  }

  #later(tabId: number, page: Page, ms: number, work: () => Promise<void>): void {
    clearTimeout(this.#timers.get(tabId));
    const due = this.#core.listener(() => {
      this.#timers.delete(tabId);
      return this.#core.memory.tabs.get(tabId)?.page === page && work();
    });
    this.#timers.set(tabId, setTimeout(due, ms));
  }

  async #judge(tabId: number, page: Page, justJudged = false): Promise<void> {
    const { rules, memory } = this.#core;
    const address = /^https?:/.test(page.url) ? parseAddress(page.url) : undefined;
    const waits = page.holdMs !== undefined;
    if (
      !address ||
      (page.notice && !waits) ||
      page.unreachable ||
      rules.atGate(page.url) ||
      !rules.judges(address.host)
    )
      return;

    const asking = { ...this.#core.asking(tabId, page.url), image: page.isImage === true };
    const { refusal, retryInMs } = await this.#core.link.call('tab.judge', asking).catch((error: unknown) => {
      const closed =
        !justJudged && pageRequestRefusal(rules.at, { address, isImage: asking.image, pageHosts: [] });
      return closed
        ? { refusal: failureOf(error), retryInMs: undefined }
        : { refusal: page.rest, retryInMs: undefined };
    });
    if (memory.tabs.get(tabId)?.page !== page) return;

    // A page that can no longer come need not be waited for.
    if (waits) return refusal && this.#resume(tabId, page);

    const rest = refusal?.code === 'resting' ? refusal : undefined;
    const imagesClosed = page.withImages && imagesClosedAt(rules.at, address.host);
    const closed = refusal && !rest ? refusal : imagesClosed && IMAGES_CLOSED;
    if (closed && !page.humans) return this.#navigations.evict(tabId, page.url, closed);
    if (retryInMs !== undefined) this.#later(tabId, page, retryInMs, () => this.#judge(tabId, page));
    if (!rest && !page.rest) return;
    const changed = !rest || !page.rest;
    page.rest = rest;
    memory.save();
    if (changed) this.onChange.tell(tabId);
  }
}
