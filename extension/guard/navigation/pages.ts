import { parseAddress, samePage, withoutFragment } from '../../../policy/address.ts';
import { imagesClosedAt, pageRequestRefusal } from '../../../policy/page-request.ts';
import { STOPPED } from '../../../policy/stop.ts';
import type { Failure } from '../../../protocol/errors.ts';
import type { Handlers, Step } from './events.ts';
import type { Page } from './state.ts';

const IMAGES_CLOSED: Failure = {
  code: 'needs-permission',
  message: "This page was showing images, which now need the human's permission.",
  hint: 'Open the address again to read the page without them.',
};

/** A page that forwards does so as it loads. A script that does so later is the agent's. */
const FORWARDS_WITHIN_MS = 3000;

export function isSamePage(one: string, other: string): boolean {
  const [first, second] = [parseAddress(one), parseAddress(other)];
  return first !== undefined && second !== undefined && samePage(first, second);
}

function endHold({ tab, effects }: Step, page: Page): void {
  if (page.hold?.name === 'reloading') return;
  page.hold = { name: 'due' };
  effects.push({ kind: 'look', attachment: tab.attachment });
}

export function resumeHold(step: Step): void {
  const { page } = step.tab;
  if (page?.hold?.name === 'waiting' && page.hold.ms > 0)
    step.effects.push({ kind: 'set-timer', ms: page.hold.ms, event: { kind: 'page-due', page: page.id } });
  else if (page?.hold) endHold(step, page);
}

/** `url` is what Chrome's history says that the tab shows. */
export function reloadIfDue({ tab: { page }, effects }: Step, url: string): void {
  if (page?.hold?.name !== 'due' || !isSamePage(url, page.url)) return;
  page.hold = { name: 'reloading' };
  effects.push({ kind: 'reload' });
}

/** `justJudged` is a page that the host has let go this moment. */
function judgePage({ tab: { page }, rules, effects }: Step, justJudged = false): void {
  const address = page && /^https?:/.test(page.url) ? parseAddress(page.url) : undefined;
  const isWorthJudging = page?.hold ? page.hold.name === 'waiting' : !page?.notice && !page?.unreachable;
  if (!page || !address || !isWorthJudging || !rules.judges(address.host)) return;
  const isImage = page.isImage === true;
  const closed =
    !justJudged && pageRequestRefusal(rules.at, { address, isImage, pageHosts: [] }) !== undefined;
  effects.push({ kind: 'judge-page', page: page.id, url: page.url, isImage, closed, rest: page.rest });
}

export function showPage(step: Step, page: Page, justJudged = false): void {
  if (step.rules.atGate(page.url)) page.hold ??= { name: 'due' };
  step.tab.page = page;
  step.effects.push({ kind: 'tell-page' });
  resumeHold(step);
  // The page's own answer may have rested its site.
  judgePage(step, justJudged);
}

/** Asks for the page's address again, and that request is answered with the refusal. */
function evict({ tab, effects }: Step, { url }: Page, refusal: Failure): void {
  if (tab.eviction) return;
  tab.eviction = refusal;
  effects.push(
    { kind: 'report-blocked', url, code: refusal.code },
    { kind: 'open', url: withoutFragment(url) },
  );
}

/** What a tab shows, and how that is taken away when its site closes. */
export const PAGE_HANDLERS = {
  'rules-changed'(step) {
    const { page } = step.tab;
    if (step.rules.stopped && page?.hold?.name === 'waiting') endHold(step, page);
    else judgePage(step);
  },

  committed(step, { id, url, fragment, unreachable, restored, at }) {
    const { tab, effects } = step;
    const expected = restored ? [] : [tab.next, tab.overtaken];
    const judged = expected.find((page) => page?.request === id && isSamePage(page.url, url));
    if (judged === tab.next) tab.next = undefined;
    tab.overtaken = undefined;
    if (tab.watching.name === 'attaching') tab.watching.sawCommit = true;

    const via = (judged?.via ?? []).map((each) => each + fragment);
    const forwarded = tab.page?.forwards === true;
    effects.push({
      kind: 'tell-commit',
      commit: { url: url + fragment, via, request: id, forwarded, isFetched: !restored && !unreachable },
    });
    const page = judged ?? { id: ++tab.pagesMade, url, withImages: true };
    showPage(step, { ...page, unreachable, committedAt: at }, judged !== undefined);
  },

  // A holding, refusal or error page forwards nowhere.
  'page-leaves'({ tab: { page } }, { by, at }) {
    if (page?.committedAt === undefined || page.notice || (page.status ?? 0) >= 400) return;
    if (by === 'refresh' || at - page.committedAt < FORWARDS_WITHIN_MS) page.forwards = true;
  },

  // A page that is being taken away does not get to ask whether it may stay.
  'dialog-opened'({ tab, effects }) {
    if (tab.eviction) effects.push({ kind: 'accept-dialog' });
  },

  'page-due'(step, due) {
    const { page } = step.tab;
    if (page?.id !== due.page) return;
    if (page.hold) endHold(step, page);
    else judgePage(step);
  },

  'page-judged'(step, { page: id, refusal, retryInMs }) {
    const { tab, rules, effects } = step;
    const { page } = tab;
    if (page?.id !== id) return;
    if (page.hold) {
      // A page that can no longer come need not be waited for.
      if (refusal) endHold(step, page);
      return;
    }
    // A Stop leaves the page where it is, and says nothing of its site.
    if (refusal?.code === STOPPED.code) return;
    const rest = refusal?.code === 'resting' ? refusal : undefined;
    const imagesClosed = page.withImages && imagesClosedAt(rules.at, parseAddress(page.url)?.host);
    const closed = refusal && !rest ? refusal : imagesClosed && IMAGES_CLOSED;
    if (closed && !page.humans) {
      evict(step, page, closed);
      return;
    }
    if (retryInMs !== undefined)
      effects.push({ kind: 'set-timer', ms: retryInMs, event: { kind: 'page-due', page: id } });
    if (!rest !== !page.rest) effects.push({ kind: 'tell-page' });
    page.rest = rest;
  },
} satisfies Partial<Handlers>;
