import { isHumanCheckAnswer, isHumanCheckPage } from '../../policy/human-check.ts';
import { reservationIn } from '../../policy/reservation.ts';
import { browser } from '../platform/browser.ts';
import type { Core } from './core.ts';
import type { Target } from './debugging.ts';
import type { Owners } from './owners.ts';
import type { PausedRequest } from './paused-request.ts';
import type { Event } from './navigation/events.ts';
import type { NavigationRunner } from './navigation-runner.ts';
import type { PageRequest } from './navigation/state.ts';

export function pageRequestOf(paused: PausedRequest): PageRequest {
  const { event, hop, redirectedFrom, url, isUpload, isDownload } = paused;
  const { networkId: id = hop } = event;
  return { hop, id, url, redirectedFrom, isPost: event.request.method !== 'GET', isUpload, isDownload };
}

export async function answerEventOf(paused: PausedRequest): Promise<Event> {
  const status = paused.event.responseStatusCode;
  const humanCheck =
    status === 403 &&
    (isHumanCheckAnswer(status, (name) => paused.answerHeader(name)) ||
      isHumanCheckPage(await paused.answerText().catch(() => '')));
  const answer = {
    status,
    humanCheck,
    reservation: reservationIn((name) => paused.answerHeaderLines(name)),
    retryAfter: paused.answerHeader('retry-after'),
    isImage: paused.isImageAnswer,
  };
  return { kind: 'answered', request: pageRequestOf(paused), answer };
}

/** Chrome tells of the navigations of every tab or of none, and each telling slows a page of the human's. */
function listenToNavigations({ memory, listener }: Core, owners: Owners, navigation: NavigationRunner): void {
  // A new tab's blank page may commit when its first real page is already on the way.
  const heard = (ended: boolean): ((frame: { tabId: number; frameId: number; url: string }) => void) =>
    listener(({ tabId, frameId, url }) => {
      if (frameId === 0 && url !== 'about:blank')
        navigation.tell(tabId, { kind: 'navigation-changed', ended });
    });
  const [began, ended] = [heard(false), heard(true)];
  let listening = false;
  function listen(wanted: boolean): void {
    if (wanted === listening) return;
    listening = wanted;
    const change = wanted ? 'addListener' : 'removeListener';
    browser.webNavigation.onBeforeNavigate[change](began);
    browser.webNavigation.onCommitted[change](ended);
    browser.webNavigation.onErrorOccurred[change](ended);
  }
  const listenIfNeeded = (): void =>
    listen(
      [...memory.tabs.values()].some(({ state }) => ['attaching', 'attached'].includes(state.watching.name)),
    );

  // Chrome remembers the listeners of a worker that was stopped, until they are added and removed again.
  listen(true);
  void owners.ready.then(listenIfNeeded);
  navigation.onWatching.add(listenIfNeeded);
}

/** Turns what Chrome says of the agent's tabs into the events of their navigation. */
export function feedNavigation(core: Core, owners: Owners, navigation: NavigationRunner): void {
  const { debugging, memory, listener } = core;
  const isMain = ({ tabId, sessionId }: Target, frameId: string): boolean =>
    !sessionId && memory.tabs.get(tabId)?.mainFrame === frameId;

  debugging.prepare(async (target) => {
    const tab = memory.tabs.get(target.tabId);
    const [{ frameTree }] = await Promise.all([
      debugging.send(target, 'Page.getFrameTree'),
      // A site's service worker would carry requests past every rule.
      debugging.send(target, 'Network.setBypassServiceWorker', { bypass: true }),
      debugging.send(target, 'Fetch.enable', { patterns: [{ urlPattern: 'http*' }] }),
      !target.sessionId && debugging.send(target, 'Page.setPrerenderingAllowed', { isAllowed: false }),
    ]);
    if (tab && !target.sessionId) tab.mainFrame = frameTree.frame.id;
  });
  debugging.onDetach.add(
    listener((tabId, byChrome) => navigation.tell(tabId, { kind: 'detached', byChrome })),
  );
  debugging.on(
    'Page.frameNavigated',
    listener(({ tabId, sessionId }, { frame, type }) => {
      if (sessionId || frame.parentId) return;
      navigation.tell(tabId, {
        kind: 'committed',
        id: frame.loaderId,
        url: frame.unreachableUrl ?? frame.url,
        fragment: frame.urlFragment ?? '',
        unreachable: frame.unreachableUrl !== undefined,
        restored: type === 'BackForwardCacheRestore',
        at: Date.now(),
      });
    }),
  );
  debugging.on(
    'Page.frameRequestedNavigation',
    listener((target, { frameId, reason }) => {
      const by = /refresh/i.test(reason) ? 'refresh' : /script/i.test(reason) && 'script';
      if (by && isMain(target, frameId))
        navigation.tell(target.tabId, { kind: 'page-leaves', by, at: Date.now() });
    }),
  );
  debugging.on(
    'Page.navigatedWithinDocument',
    listener(
      (target, { frameId, url }) => isMain(target, frameId) && navigation.onAddress.tell(target.tabId, url),
    ),
  );
  debugging.on(
    'Network.loadingFailed',
    listener(({ tabId }, { requestId: id, type, canceled: cancelled = false }) => {
      if (type === 'Document') navigation.tell(tabId, { kind: 'failed', id, cancelled });
    }),
  );
  debugging.on(
    'Page.javascriptDialogOpening',
    listener(({ tabId }) => navigation.tell(tabId, { kind: 'dialog-opened' })),
  );
  browser.tabs.onUpdated.addListener(
    listener((tabId, { status }) => status && navigation.tell(tabId, { kind: 'prompted' })),
  );

  listenToNavigations(core, owners, navigation);
  listener(() => navigation.followAgentTabs('worker-started'))();
  owners.onChange.add(() => navigation.followAgentTabs('prompted'));
}
