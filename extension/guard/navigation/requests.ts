import { tell, WAIT_FOR_SENDING } from '../../../policy/advice.ts';
import { isLoopback, parseAddress } from '../../../policy/address.ts';
import { imagesClosedAt } from '../../../policy/page-request.ts';
import { STOPPED } from '../../../policy/stop.ts';
import type { Failure } from '../../../protocol/errors.ts';
import type { Passage } from '../../../protocol/guard.ts';
import type { Events, Handlers, Step } from './events.ts';
import { showPage } from './pages.ts';
import { isAttached } from './state.ts';
import type { Page, PageRequest } from './state.ts';

const NO_UPLOAD: Failure = {
  code: 'upload',
  message: 'The agent sends no files to an archive.',
  hint: tell`If the archive needs one, leave it to the human: ${WAIT_FOR_SENDING}`,
};

const NO_PAGE: Failure = {
  code: 'no-page',
  message: 'This address has been asked for, and gave a download or nothing in place of a page.',
  hint: 'Do not ask for it again. Go back, or open another address.',
};

/** A tab bears the address of what it shows, so it waits for the archive on a holding page, not at the gate. */
const PAST_GATE: Passage = {
  kind: 'hold',
  waitMs: 0,
  reason: 'strom-guard is taking this tab under its watch.',
  advice: 'The page opens by itself.',
};

/** Tells the host that no answer will come, so that the next request need not wait for one. */
function freeSlot({ effects }: Step, url: string, slot: number | undefined): void {
  if (slot !== undefined) effects.push({ kind: 'report-answer', answer: { url, slot } });
}

export function endRequest(step: Step): void {
  const { request } = step.tab;
  if (request) freeSlot(step, request.url, request.slot);
  step.tab.request = undefined;
}

function expectPage({ tab }: Step, { id, url, isDownload }: PageRequest, page: Partial<Page>): void {
  if (isDownload) return;
  if (tab.next?.request !== id) tab.overtaken = tab.next;
  tab.next = { ...page, id: ++tab.pagesMade, url, request: id, via: tab.request?.via ?? [] };
}

function showNotice(step: Step, request: PageRequest, notice: Failure, waitMs?: number): void {
  const waits = waitMs !== undefined;
  expectPage(step, request, { notice, ...(waits && { hold: { name: 'waiting', ms: waitMs } }) });
  step.effects.push({ kind: 'show-notice', request, notice, waits });
}

/** No holding page can stand in for a download, and one that stayed paused would leave with its tab. */
function drop({ effects }: Step, request: PageRequest): void {
  if (request.isDownload) effects.push({ kind: 'report-blocked', url: request.url, code: 'pace' });
  effects.push({ kind: 'block', request });
}

function judged(step: Step, { request, turnSlot, passage }: Events['judged']): void {
  const { tab, rules, effects } = step;
  const slot = passage.kind === 'go' ? (passage.slot ?? turnSlot) : undefined;
  if (slot !== turnSlot) freeSlot(step, request.url, turnSlot);
  if (tab.request?.hop !== request.hop) {
    // The tab has given this page up while it was being judged.
    freeSlot(step, request.url, slot);
    drop(step, request);
  } else if (rules.stopped) {
    // The Stop may have come while the host was being asked.
    freeSlot(step, request.url, slot);
    showNotice(step, request, STOPPED);
  } else if (passage.kind === 'go') {
    tab.request.slot = slot;
    expectPage(step, request, { withImages: !imagesClosedAt(rules.at, parseAddress(request.url)?.host) });
    effects.push({ kind: 'let-go', request });
  } else if (passage.kind === 'refuse') {
    showNotice(step, request, passage.failure);
  } else if (request.isDownload) {
    effects.push({ kind: 'give-up-slot' });
    drop(step, request);
  } else {
    showNotice(
      step,
      request,
      { code: 'pace', message: passage.reason, hint: passage.advice },
      passage.waitMs,
    );
  }
}

/** What we can say of a request without the host. */
function ownPassage({ tab, rules, effects }: Step, { url, isUpload }: PageRequest): Passage | undefined {
  const { eviction, page } = tab;
  tab.eviction = undefined;
  if (rules.stopped) {
    effects.push({ kind: 'give-up-slot' });
    if (rules.judges(parseAddress(url)?.host))
      effects.push({ kind: 'report-blocked', url, code: STOPPED.code });
    return { kind: 'refuse', failure: STOPPED };
  }
  if (eviction && page?.url.startsWith(url)) return { kind: 'refuse', failure: eviction };
  if (page && rules.atGate(page.url)) return PAST_GATE;

  const host = parseAddress(url)?.host;
  if (rules.judges(host) && isUpload) {
    effects.push({ kind: 'report-blocked', url, code: NO_UPLOAD.code });
    return { kind: 'refuse', failure: NO_UPLOAD };
  }
  // The host knows which loopback addresses are strom's own, and takes back the slot of a holding page.
  const concernsHost = host === undefined || isLoopback(host) || rules.judges(host) || page?.hold;
  return concernsHost ? undefined : { kind: 'go' };
}

/** Lets each page that the tab is about to open go, or shows a holding or refusal page in its place. */
export const REQUEST_HANDLERS = {
  asked(step, { request, turnSlot }) {
    const { tab, rules, effects } = step;
    const { hop, id, url } = request;
    const held = rules.atGate(url);
    if (held) {
      freeSlot(step, held.url, turnSlot);
      // This request has replaced any earlier navigation. Chrome holds an attachment back until it has ended.
      if (isAttached(tab)) tab.watching = { name: 'watched' };
      effects.push(
        isAttached(tab) ? { kind: 'redirect', request, url: held.url } : { kind: 'let-go', request },
      );
      return;
    }

    const before = tab.request?.hop === request.redirectedFrom ? tab.request : undefined;
    endRequest(step);
    tab.request = { hop, id, url, via: before ? [...before.via, before.url] : [] };
    const passage = ownPassage(step, request);
    if (passage) {
      judged(step, { request, turnSlot, passage });
      return;
    }
    const host = parseAddress(url)?.host;
    const continues = turnSlot === undefined ? before?.url : tab.page?.url;
    effects.push({
      kind: 'judge-request',
      request,
      turnSlot,
      continues,
      judged: host === undefined || rules.judges(host),
    });
  },

  judged,

  answered({ tab, rules, effects }, { request, answer: { isImage, ...answer } }) {
    if (tab.next?.request === request.id) tab.next.status = answer.status;
    const isJudged = rules.judges(parseAddress(request.url)?.host);
    if (isJudged) {
      const own = tab.request?.hop === request.hop ? tab.request : undefined;
      effects.push({ kind: 'report-answer', answer: { ...answer, url: request.url, slot: own?.slot } });
      if (own) own.slot = undefined;
    }
    effects.push({ kind: isJudged && isImage ? 'judge-image' : 'let-go', request });
  },

  'image-judged'(step, { request, refusal }) {
    const { tab, effects } = step;
    if (tab.request?.hop !== request.hop) {
      effects.push({ kind: 'block', request });
    } else if (refusal) {
      effects.push({ kind: 'report-blocked', url: request.url, code: refusal.code });
      showNotice(step, request, refusal);
    } else {
      if (tab.next?.request === request.id) tab.next.isImage = true;
      effects.push({ kind: 'let-go', request });
    }
  },

  // A download or an empty answer leaves the page that was there. A holding page must then promise no more.
  failed(step, { id, cancelled }) {
    const { tab, effects } = step;
    const { page, next } = tab;
    if (tab.request?.id === id) endRequest(step);
    if (next?.request !== id) return;
    tab.next = undefined;
    if (!cancelled || page?.hold?.name !== 'reloading' || next.status === undefined) return;
    showPage(step, { id: ++tab.pagesMade, url: page.url, notice: NO_PAGE });
    effects.push({ kind: 'replace-holding-page', url: page.url, notice: NO_PAGE });
  },
} satisfies Partial<Handlers>;
