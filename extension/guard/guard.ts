import { parseAddress } from '../../policy/address.ts';
import { pageRequestRefusal } from '../../policy/page-request.ts';
import { errorOf } from '../../protocol/errors.ts';
import type { Failure } from '../../protocol/errors.ts';
import type { Rulebook } from '../../protocol/guard.ts';
import { browser } from '../platform/browser.ts';
import type { HostLink } from '../platform/host-link.ts';
import { Listeners } from '../platform/listeners.ts';
import { Answers } from './answers.ts';
import { ClosingTabs } from './closing-tabs.ts';
import { Core } from './core.ts';
import type { Debugging, Target } from './debugging.ts';
import { GateArrivals } from './gate-arrivals.ts';
import type { GuardApi } from './guard-api.ts';
import { guardHandlers } from './handlers.ts';
import type { GuardHandlers } from './handlers.ts';
import { Makers } from './makers.ts';
import type { AgentTab } from './memory.ts';
import { answerEventOf, feedNavigation, pageRequestOf } from './navigation-feed.ts';
import { NavigationRunner } from './navigation-runner.ts';
import { isAttached } from './navigation/state.ts';
import { NetRules } from './net-rules.ts';
import { leaveNewTabPages } from './new-tab-pages.ts';
import { OpenConnections } from './open-connections.ts';
import { newWatchedTab, openIn } from './opening.ts';
import { Owners } from './owners.ts';
import { PageRequests } from './page-requests.ts';
import { PageWorkers } from './page-workers.ts';
import { PausedRequest } from './paused-request.ts';
import { FrameGuards } from './frame-guards.ts';
import { Stop } from './stop.ts';
import { RequestLog } from './request-log.ts';
import { stopStuckTabs } from './stuck-tabs.ts';
import { TAKEN_OVER, TakenOverTabs } from './taken-over-tabs.ts';
import { Turns } from './turns.ts';
import { leaveWarningPage } from './warning-page.ts';

/** Changes come in bunches, and one review serves them all. */
const REVIEW_AFTER_MS = 150;
const HAND_BACK_WITHIN_MS = 2000;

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
  const answers = new Answers(core);
  const turns = new Turns(core, answers);
  const navigation = new NavigationRunner(core, netRules, answers);
  const arrivals = new GateArrivals(core, owners, netRules, navigation);
  const makers = new Makers(debugging);
  const pageRequests = new PageRequests(core, turns, answers, makers);
  const frameGuards = new FrameGuards(core, (tabId) => turns.noticeIn(tabId));
  const closing = new ClosingTabs(core, netRules);
  const workers = new PageWorkers(debugging);
  const takenOver = new TakenOverTabs(core);
  const stop = new Stop(core, applyRules);
  const log = new RequestLog(core);
  const connections = new OpenConnections(core);

  feedNavigation(core, owners, navigation);
  core.listener(() => stopStuckTabs(core))();

  async function passPage(paused: PausedRequest, tab: AgentTab): Promise<void> {
    if (memory.activity.ended) owners.noteAgentActivity();
    if (paused.isAnswered) return navigation.pass(paused, tab, await answerEventOf(paused));
    paused.cause = 'open';
    const address = parseAddress(paused.url);
    // Were its tab closed in the moment that the host takes, Chrome might send it.
    if (address && pageRequestRefusal(rules.at, { address, isImage: false, pageHosts: [] })) paused.park();
    else paused.parkAfter();
    const turnSlot = turns.spendOnPage(paused, makers.ofPage(paused));
    return navigation.pass(paused, tab, { kind: 'asked', request: pageRequestOf(paused), turnSlot });
  }

  async function pass(target: Target, paused: PausedRequest): Promise<void> {
    const { frameId, resourceType } = paused.event;
    const tab = memory.tabs.get(target.tabId);
    if (!tab) return paused.goOn();
    const isPage = resourceType === 'Document' && !target.sessionId && (tab.mainFrame ?? frameId) === frameId;
    const judge = (): Promise<void> => (isPage ? passPage(paused, tab) : pageRequests.pass(paused, tab));
    const outlivesTab = !isPage || paused.isDownload;
    await (outlivesTab ? closing.unlessClosing(paused, tab, judge) : judge()).catch(() => paused.block());
  }

  debugging.on(
    'Fetch.requestPaused',
    core.listener(async (target, event) => {
      if (core.parking.takes(target, event)) return;
      const paused = new PausedRequest(core, target, event);
      await pass(target, paused).catch(console.debug);
      if (paused.lockedOut && event.resourceType === 'Document') await leaveWarningPage(core, paused);
    }),
  );

  function objectionTo(tabId: number): Failure | undefined {
    if (owners.ownerOf(tabId) === 'taken-over') return TAKEN_OVER;
    const page = memory.tabs.get(tabId)?.state.page;
    return stop.refusalOn(page) ?? page?.notice ?? page?.rest ?? frameGuards.checkRefusal(tabId);
  }

  const guard: GuardApi = {
    ready: owners.ready,
    onChange: new Listeners(),
    onCommit: navigation.onCommit,
    onAddress: navigation.onAddress,
    onHumanNeeded: frameGuards.onHumanNeeded,
    onLogged: log.onLogged,
    logGroups: log.groups,
    ownerOf: (tabId) => owners.ownerOf(tabId),
    agentTabs: () => [...memory.tabs.keys()],
    ruleAt: (host) => rules.at(host)[0],
    rulebook: () => rules.book,
    agentInstalled: () => core.agentInstalled(),
    stop: () => stop.press(),
    resume: () => stop.resume(),
    async takeOver(tabId) {
      const tab = memory.tabs.get(tabId);
      if (!tab) return;
      const { state } = tab;
      owners.takeOver(tabId);
      await Promise.all([frameGuards.standDown(tabId, tab), netRules.sync()]);
      await debugging.detach(tabId);
      takenOver.mark(tabId, true);
      // Our notice makes way for the page itself, and a frame guard that is out of reach goes with its page.
      if (state.page?.notice) await browser.tabs.update(tabId, { url: state.page.url });
      else if (!isAttached(state) && /^https?:/.test(state.page?.url ?? '')) await browser.tabs.reload(tabId);
    },
    async handBack(tabId) {
      if (owners.ownerOf(tabId) === 'taken-over') takenOver.mark(tabId, false);
      owners.handBack(tabId);
      await navigation.watch(tabId, HAND_BACK_WITHIN_MS);
    },
    async open(url, given, cancelled) {
      const tabId =
        given !== undefined && memory.tabs.has(given) ? given : await newWatchedTab(core, owners, navigation);
      log.groups.saveUses(tabId);
      await openIn(core, navigation, closing, { tabId, url, cancelled });
      return tabId;
    },
    close: (tabId) => closing.close(tabId),
    async turn(tabId) {
      const tab = memory.tabs.get(tabId);
      const page = tab?.state.page;
      const refusal = objectionTo(tabId) ?? (page ? undefined : TAKEN_OVER);
      if (refusal) throw errorOf(refusal);
      if (page) await turns.begin(tabId, tab, page);
    },
    refusalOfUnnamed: () => takenOver.refusalOfUnnamed(),
    refusalOfSave: (url) => takenOver.refusalOfSave(url),
    async tileSlot(tabId, asks) {
      const url = memory.tabs.get(tabId)?.state.page?.url ?? asks;
      const { slot } = await link.call('tab.tile', { ...core.asking(tabId, url), asks });
      return () => slot !== undefined && answers.report({ url, slot });
    },
    refusalIn: (tabId) => objectionTo(tabId) ?? turns.refusalIn(tabId),
    agentActsIn: (tabId) => objectionTo(tabId) ?? turns.agentActs(tabId),
  };

  let reviewDue: ReturnType<typeof setTimeout> | undefined;
  const review = core.listener(() => {
    reviewDue ??= setTimeout(() => {
      reviewDue = undefined;
      for (const tabId of memory.tabs.keys()) navigation.tell(tabId, { kind: 'rules-changed' });
    }, REVIEW_AFTER_MS);
  });
  onHostChange.add((what) => what === 'ledger' && review());
  link.onState.add(({ kind }) => kind === 'connected' && review());
  const withoutGate = core.listener(
    () =>
      (link.isSilent || !['connecting', 'connected'].includes(link.state.kind)) &&
      leaveNewTabPages(core, navigation),
  );
  link.onState.add(withoutGate);
  link.onSilent.add(withoutGate);
  owners.onChange.add(withoutGate);
  navigation.onPage.add(core.listener((tabId) => Promise.all([frameGuards.order(tabId), netRules.sync()])));
  for (const source of [owners.onChange, navigation.onPage, frameGuards.onCheck])
    source.add(() => guard.onChange.tell());
  frameGuards.onInput.add((tabId, input) => turns.input(tabId, input));
  frameGuards.onSwap.add((url) => pageRequests.showsAsScan(url));
  turns.onChange.add(core.listener((tabId) => frameGuards.order(tabId)));
  frameGuards.onClosing.add((tabId, tab) => {
    workers.end(tabId);
    closing.closes(tab);
  });

  async function adopt(book: Rulebook): Promise<void> {
    await core.ready;
    await Promise.all([rules.update(book), applyRules()]);
  }

  async function applyRules(): Promise<void> {
    review();
    await Promise.all([connections.follow(), netRules.sync()]);
    for (const tabId of memory.tabs.keys()) void frameGuards.order(tabId);
    guard.onChange.tell();
  }

  return { guard, ...guardHandlers({ core, owners, netRules, navigation, arrivals, closing, guard, adopt }) };
}
