import { parseAddress } from '../../../policy/address.ts';
import type { Handlers, Step } from './events.ts';
import { isSamePage, reloadIfDue, resumeHold, showPage } from './pages.ts';
import { endRequest } from './requests.ts';
import { isAttached } from './state.ts';

/** A page that commits while the debugger is being attached makes that fail. */
const ATTACH_TRIES = 3;
/** A tab also counts as loading while one of its frames does, and of that end Chrome gives no word. */
const LOOK_AGAIN_MS = 250;
/** We hear of a page before Chrome's history does. Until then, a reload would bring the one before it. */
const HISTORY_POLL_MS = 10;

function attach({ tab, effects }: Step, tries = 1): void {
  tab.watching = { name: 'attaching', tries };
  tab.attachment += 1;
  effects.push({ kind: 'attach' });
}

function look({ tab, effects }: Step): void {
  if (isAttached(tab)) effects.push({ kind: 'look', attachment: tab.attachment });
}

function prompted(step: Step): void {
  const { watching } = step.tab;
  if (watching.name === 'unattached') attach(step);
  // The try under way may fail on the page before, and the gate, which never loads, prompts only once.
  else if (watching.name === 'attaching') watching.promptedAgain = true;
  else if (watching.name === 'attached') look(step);
}

/** Without the debugger, we will hear no more of the tab's requests. */
function loseRequests(step: Step): void {
  endRequest(step);
  step.tab.next = step.tab.overtaken = step.tab.eviction = undefined;
  step.effects.push({ kind: 'give-up-slot' });
}

/** How a tab comes under our debugger, and leaves it. */
export const WATCHING_HANDLERS = {
  prompted,
  'look-due': look,

  // It has lost its timers, what it was waiting for, and what it had heard of navigations.
  'worker-started'(step) {
    step.tab.navigationEnded = false;
    if (step.tab.watching.name === 'attaching') attach(step);
    else prompted(step);
    resumeHold(step);
  },

  'attach-ended'(step, { attached, url }) {
    const { tab, effects } = step;
    const { watching, page } = tab;
    if (watching.name === 'released' && attached) effects.push({ kind: 'detach' });
    if (watching.name !== 'attaching') return;
    const failed = !attached || watching.interrupted;
    // Chrome keeps its own pages from every extension.
    if (failed && watching.tries < ATTACH_TRIES && !url.startsWith('chrome')) {
      attach(step, watching.tries + 1);
      return;
    }
    const humans = tab.showsHumansPage;
    tab.showsHumansPage = false;
    tab.watching = { name: failed ? 'unattached' : 'attached' };
    if (failed && watching.promptedAgain) attach(step);
    else if (failed) tab.navigationEnded = false;
    else if (page && (watching.sawCommit ?? isSamePage(page.url, url))) showPage(step, page);
    else showPage(step, { id: ++tab.pagesMade, url, withImages: true, humans });
    look(step);
  },

  detached(step, { byChrome }) {
    const { tab } = step;
    const { watching } = tab;
    if (watching.name === 'unattached') return;
    const isAtRest = watching.name === 'watched' && (!tab.request || tab.page?.request === tab.request.id);
    // It holds only if we go on listening, as we do while we attach.
    tab.navigationEnded = isAtRest && byChrome;
    loseRequests(step);
    if (watching.name === 'attaching') watching.interrupted = true;
    // Chrome drops every debugger from a tab as another extension's frame enters it.
    else if (byChrome) attach(step);
    else tab.watching = { name: 'unattached' };
  },

  released(step) {
    loseRequests(step);
    step.tab.watching = { name: 'released' };
  },

  'navigation-changed'(step, { ended }) {
    step.tab.navigationEnded = ended;
    if (ended) prompted(step);
  },

  looked(step, { attachment, url, isLeaving, isLoading }) {
    const { tab, rules, effects } = step;
    if (attachment !== tab.attachment || !isAttached(tab)) return;
    // The gate's page never finishes loading.
    const isAtRest = !isLeaving && (!isLoading || tab.navigationEnded || rules.atGate(url) !== undefined);
    // Of a page that was on its way while we attached, the debugger may never tell.
    const isUnheard = parseAddress(url)?.host !== parseAddress(tab.page?.url ?? '')?.host;
    if (isAtRest && isUnheard && tab.watching.name === 'attached') {
      attach(step);
      return;
    }
    if (isAtRest) tab.watching = { name: 'watched' };
    if (!isLeaving && tab.watching.name === 'watched') reloadIfDue(step, url);
    const isDue = tab.page?.hold?.name === 'due';
    if (isDue || tab.watching.name === 'attached')
      effects.push({
        kind: 'set-timer',
        ms: isDue ? HISTORY_POLL_MS : LOOK_AGAIN_MS,
        event: { kind: 'look-due' },
      });
  },
} satisfies Partial<Handlers>;
