import { MAX_SCAN_BYTES } from '../../policy/detail.ts';
import type { Debugging, Target } from '../guard/debugging.ts';
import workerSource from './probe/in-worker.ts?page-script';
import { BINDING } from './probe/names.ts';
import probeSource from './probe/probe.ts?page-script';
import type { PageRequest, RequestSent } from './requests.ts';
import { report } from './sight.ts';
import { nameOf, WatchedTab } from './watched-tab.ts';

const BUFFERS = { maxTotalBufferSize: MAX_SCAN_BYTES, maxResourceBufferSize: MAX_SCAN_BYTES };
const LONGEST_REPORT = 1_000_000;
/** A page that forwards does so as it loads. A script that does so later is the agent's. */
const FORWARDS_WITHIN_MS = 3000;

interface Navigated {
  frame: { id: string; parentId?: string; loaderId: string; url: string; urlFragment?: string };
  type: string;
}

function parseJson(text: string): unknown {
  try {
    return text.length > LONGEST_REPORT ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Keeps a record of each tab that the guard's debugger is attached to, from before it loads anything. */
export function watchTabs(debugging: Debugging): ReadonlyMap<number, WatchedTab> {
  const tabs = new Map<number, WatchedTab>();
  const topFrames = new WeakMap<WatchedTab, string>();
  /** Pages that sent the tab on by themselves, as a permalink may. */
  const forwarding = new WeakSet<WatchedTab>();
  /** When each tab's page came, unless it is a holding, refusal or error page, which forwards nowhere. */
  const cameAt = new WeakMap<WatchedTab, number>();

  /* eslint-disable @typescript-eslint/no-unnecessary-type-parameters -- each listener states its event's shape */
  function on<Params>(
    event: string,
    listener: (tab: WatchedTab, params: Params, target: Target) => void,
  ): void {
    debugging.on(event, (target, params: Params) => {
      const tab = tabs.get(target.tabId);
      if (tab) listener(tab, params, target);
    });
  }
  function onRequest<Params>(event: string, news: (params: Params) => Partial<PageRequest>): void {
    on<Params & { requestId: string }>(event, (tab, params, target) =>
      tab.requests.heard(target, params.requestId, news(params), performance.now()),
    );
  }
  /* eslint-enable @typescript-eslint/no-unnecessary-type-parameters */

  debugging.prepare((target) => {
    if (target.sessionId === undefined) tabs.set(target.tabId, new WatchedTab(target.tabId, debugging));
    return Promise.all([
      debugging.send(target, 'Network.enable', BUFFERS),
      debugging.send(target, 'Runtime.addBinding', { name: BINDING }),
      debugging.send(target, 'Page.addScriptToEvaluateOnNewDocument', { source: probeSource }),
    ]);
  });
  debugging.prepareWorker((target) =>
    Promise.all([
      debugging.send(target, 'Network.enable', BUFFERS),
      debugging.send(target, 'Runtime.evaluate', { expression: workerSource }),
    ]),
  );
  debugging.onDetach.add((tabId) => {
    const tab = tabs.get(tabId);
    if (tab) tab.gone = true;
    tabs.delete(tabId);
  });

  on<Navigated>('Page.frameNavigated', (tab, { frame, type }) => {
    if (frame.parentId !== undefined) return;
    const url = frame.url + (frame.urlFragment ?? '');
    const { witness } = tab;
    const passedThrough = !witness.first && !witness.touched && (forwarding.has(tab) || tab.url === url);
    const request = tab.requests.all().find(({ id }) => id === frame.loaderId);
    const redirects = request?.urls.slice(0, -1) ?? [];
    if ((request?.status ?? 0) < 400) cameAt.set(tab, performance.now());
    else cameAt.delete(tab);
    const aliases = redirects.map((each) => nameOf(each + (frame.urlFragment ?? '')));
    topFrames.set(tab, frame.id);
    forwarding.delete(tab);
    tab.newDocument(
      url,
      passedThrough ? [...witness.entrance, ...aliases].slice(-20) : aliases,
      frame.loaderId,
    );
    tab.pageRequest = request;
    // A page that comes back from the browser's memory requests nothing, so its bytes are out of reach.
    tab.spent = type === 'BackForwardCacheRestore';
  });
  on<{ frameId: string; reason: string }>('Page.frameRequestedNavigation', (tab, { frameId, reason }) => {
    const came = cameAt.get(tab);
    if (frameId !== topFrames.get(tab) || came === undefined) return;
    const asItLoads = /script/i.test(reason) && performance.now() - came < FORWARDS_WITHIN_MS;
    if (asItLoads || /refresh/i.test(reason)) forwarding.add(tab);
  });
  on<{ frameId: string; url: string }>('Page.navigatedWithinDocument', (tab, { frameId, url }) => {
    if (frameId !== topFrames.get(tab) || url === tab.url) return;
    tab.url = url;
    tab.pageRequest = undefined;
    tab.witness.addressChanged(nameOf(url), performance.now());
  });
  on('Page.loadEventFired', (tab, _, { sessionId }) => (tab.witness.loaded ||= sessionId === undefined));
  on('Page.domContentEventFired', (tab, _, { sessionId }) => (tab.parsed ||= sessionId === undefined));

  on<{ name: string; payload: string; executionContextId: number }>(
    'Runtime.bindingCalled',
    (tab, { name, payload, executionContextId }, target) => {
      const said = name === BINDING ? report.safeParse(parseJson(payload)).data : undefined;
      if (said) tab.hear(target, executionContextId, said);
    },
  );
  on<{ executionContextId: number }>('Runtime.executionContextDestroyed', (tab, gone, { sessionId }) =>
    tab.dropFrames(
      (frame) => frame.target.sessionId === sessionId && frame.contextId === gone.executionContextId,
    ),
  );
  on('Runtime.executionContextsCleared', (tab, _, { sessionId }) =>
    tab.dropFrames(({ target }) => target.sessionId === sessionId),
  );
  on<{ sessionId: string }>('Target.detachedFromTarget', (tab, { sessionId }) => {
    tab.requests.cancelIn(sessionId);
    tab.dropFrames(({ target }) => target.sessionId === sessionId);
  });

  on<RequestSent>('Network.requestWillBeSent', (tab, sent, target) =>
    tab.requests.sent(target, sent, performance.now()),
  );
  onRequest<{ response: Pick<PageRequest, 'status' | 'mimeType' | 'headers'> }>(
    'Network.responseReceived',
    ({ response: { status, mimeType, headers } }) => ({ status, mimeType, headers }),
  );
  // The page never learns of another site's error page, but the network does.
  onRequest<{ statusCode: number }>('Network.responseReceivedExtraInfo', ({ statusCode: status }) =>
    status >= 400 || status === 202 ? { status } : {},
  );
  onRequest('Network.dataReceived', () => ({}));
  onRequest('Network.loadingFinished', () => ({ state: 'finished' }));
  onRequest<{ errorText: string; canceled?: boolean }>(
    'Network.loadingFailed',
    ({ errorText, canceled }) => ({
      state: errorText.includes('BLOCKED_BY_CLIENT')
        ? 'blocked'
        : canceled && !errorText.includes('ORB')
          ? 'cancelled'
          : 'failed',
      ...(errorText.includes('BLOCKED_BY_ORB') && { mimeType: 'text/html' }),
    }),
  );
  return tabs;
}
