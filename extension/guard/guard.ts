import { errorOf } from '../../protocol/errors.ts';
import type { Failure } from '../../protocol/errors.ts';
import type { Rulebook } from '../../protocol/guard.ts';
import type { HostLink } from '../host-link.ts';
import { Listeners } from '../listeners.ts';
import { Answers } from './answers.ts';
import { ClosingTabs } from './closing-tabs.ts';
import { Core } from './core.ts';
import type { Debugging, Target } from './debugging.ts';
import { GateArrivals } from './gate-arrivals.ts';
import type { GuardApi } from './guard-api.ts';
import { guardHandlers } from './handlers.ts';
import type { GuardHandlers } from './handlers.ts';
import { Navigations } from './navigations.ts';
import { NetRules } from './net-rules.ts';
import { leaveNewTabPages } from './new-tab-pages.ts';
import { newWatchedTab, openIn } from './opening.ts';
import { Owners } from './owners.ts';
import { PageRequests } from './page-requests.ts';
import { PageWorkers } from './page-workers.ts';
import { PausedRequest } from './paused-request.ts';
import type { PausedEvent } from './paused-request.ts';
import { Sentries } from './sentries.ts';
import { ShownPages } from './shown-pages.ts';
import { Turns } from './turns.ts';
import { leaveWarningPage } from './warning-page.ts';
import { Watch } from './watch.ts';

const TAKEN_OVER: Failure = {
  code: 'taken-over',
  message: 'The human has taken this tab over.',
  hint: 'Work in another tab until they hand it back.',
};

/** Puts the parts of the guard together. docs/architecture.md tells how a request passes them. */
export function startGuard(
  link: HostLink,
  debugging: Debugging,
  onHostChange: Listeners<['ledger' | 'waiting']>,
): GuardHandlers & { guard: GuardApi } {
  const core = new Core(link, debugging);
  const { memory, rules } = core;
  const owners = new Owners(core);
  const netRules = new NetRules(core, owners);
  const watch = new Watch(core, owners, netRules);
  const arrivals = new GateArrivals(core, owners, netRules, watch);
  const answers = new Answers(core);
  const turns = new Turns(core, answers);
  const navigations = new Navigations(core, watch, answers, turns);
  const pageRequests = new PageRequests(core, turns, answers);
  const shown = new ShownPages(core, watch, navigations);
  const sentries = new Sentries(core);
  const closing = new ClosingTabs();
  const workers = new PageWorkers(debugging);

  async function pass(target: Target, paused: PausedRequest): Promise<void> {
    const { frameId, resourceType } = paused.event;
    const tab = memory.tabs.get(target.tabId);
    if (!tab) return paused.goOn();
    const inMainFrame = !target.sessionId && (tab.mainFrame ?? frameId) === frameId;
    const judge = inMainFrame && resourceType === 'Document' ? navigations : pageRequests;
    if (judge === navigations && memory.activity.ended) owners.sign();
    const verdict = (): Promise<void> =>
      paused.isAnswered ? judge.answered(paused, tab) : judge.asked(paused, tab);
    const outlivesTab = judge === pageRequests || paused.isDownload;
    await (outlivesTab ? closing.unlessClosing(paused, tab, verdict) : verdict()).catch(() => paused.block());
  }

  debugging.on(
    'Fetch.requestPaused',
    core.listener(async (target, event: PausedEvent) => {
      const paused = new PausedRequest(debugging, target, event);
      await pass(target, paused).catch(console.debug);
      if (paused.lockedOut && event.resourceType === 'Document') await leaveWarningPage(core, paused);
    }),
  );

  const guard: GuardApi = {
    ready: owners.ready,
    onChange: new Listeners(),
    onHumanNeeded: sentries.onHumanNeeded,
    ownerOf: (tabId) => owners.ownerOf(tabId),
    agentTabs: () => [...memory.tabs.keys()],
    ruleAt: (host) => rules.at(host)[0],
    rulebook: () => rules.book,
    agentInstalled: () => core.agentInstalled(),
    async takeOver(tabId) {
      const tab = memory.tabs.get(tabId);
      if (!tab) return;
      owners.takeOver(tabId);
      await Promise.all([sentries.standDown(tabId, tab), netRules.sync()]);
      await debugging.detach(tabId);
      // Our notice makes way for the page itself, and a sentry that is out of reach goes with its page.
      if (tab.page?.notice) await chrome.tabs.update(tabId, { url: tab.page.url });
      else if (!tab.attached && /^https?:/.test(tab.page?.url ?? '')) await chrome.tabs.reload(tabId);
    },
    async handBack(tabId) {
      owners.handBack(tabId);
      await watch.ensure(tabId);
    },
    async open(url, given, cancelled) {
      const tabId =
        given !== undefined && memory.tabs.has(given) ? given : await newWatchedTab(core, owners, watch);
      await openIn(core, shown, { tabId, url, cancelled });
      return tabId;
    },
    async turn(tabId) {
      const page = memory.tabs.get(tabId)?.page;
      const refusal = guard.refusalIn(tabId) ?? (page ? undefined : TAKEN_OVER);
      if (refusal) throw errorOf(refusal);
      if (page) await turns.begin(tabId, page);
    },
    refusalIn(tabId) {
      if (owners.ownerOf(tabId) === 'taken-over') return TAKEN_OVER;
      const page = memory.tabs.get(tabId)?.page;
      return page?.notice ?? page?.rest ?? sentries.checkRefusal(tabId);
    },
  };

  const review = core.listener(() => shown.review());
  onHostChange.add((what) => what === 'ledger' && review());
  link.onState.add(({ kind }) => kind === 'connected' && review());
  const withoutGate = core.listener(
    () => !['connecting', 'connected'].includes(link.state.kind) && leaveNewTabPages(core, watch),
  );
  link.onState.add(withoutGate);
  owners.onChange.add(withoutGate);
  shown.onChange.add(core.listener((tabId) => Promise.all([sentries.order(tabId), netRules.sync()])));
  for (const source of [owners.onChange, shown.onChange, sentries.onCheck])
    source.add(() => guard.onChange.tell());
  sentries.onInput.add((tabId, real) => turns.input(tabId, real));
  sentries.onClosing.add((tabId, tab) => {
    workers.end(tabId);
    closing.closes(tab);
  });

  async function adopt(book: Rulebook): Promise<void> {
    await core.ready;
    await Promise.all([rules.update(book), netRules.sync()]);
    for (const tabId of memory.tabs.keys()) void sentries.order(tabId);
    guard.onChange.tell();
  }

  return { guard, ...guardHandlers({ core, owners, netRules, watch, arrivals, guard, adopt }) };
}
