import { parseAddress } from '../../policy/address.ts';
import { MAX_SCAN_BYTES } from '../../policy/detail.ts';
import type { DebuggerEvent, NewsOf, Target } from '../guard/debugging.ts';
import type { WorkerParts } from '../guard/worker-parts.ts';
import workerSource from './in-page/in-worker.ts?page-script';
import { BINDING } from './probe/names.ts';
import probeSource from './in-page/probe.ts?page-script';
import type { PageRequest } from './requests.ts';
import { report } from './probe/reports.ts';
import { TabRecord } from './tab-record.ts';

const BUFFERS = { maxTotalBufferSize: MAX_SCAN_BYTES, maxResourceBufferSize: MAX_SCAN_BYTES };
const LONGEST_REPORT = 1_000_000;

type RequestEvent =
  `Network.${'responseReceived' | 'responseReceivedExtraInfo' | 'dataReceived' | 'loadingFinished' | 'loadingFailed'}`;

function parseJson(text: string): unknown {
  try {
    return text.length > LONGEST_REPORT ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Keeps a record of each tab that the guard's debugger is attached to, from before it loads anything. */
export function recordTabs({ debugging, guard }: WorkerParts): ReadonlyMap<number, TabRecord> {
  const tabs = new Map<number, TabRecord>();

  function on<Event extends DebuggerEvent>(
    event: Event,
    listener: (tab: TabRecord, news: NewsOf<Event>, target: Target) => void,
  ): void {
    debugging.on(event, (target, news) => {
      const tab = tabs.get(target.tabId);
      if (tab) listener(tab, news, target);
    });
  }
  function onRequest<Event extends RequestEvent>(
    event: Event,
    read: (news: NewsOf<Event>) => Partial<PageRequest>,
  ): void {
    on(event, (tab, news, target) =>
      tab.requests.heard(target, news.requestId, read(news), performance.now()),
    );
  }

  debugging.prepare((target) => {
    if (target.sessionId === undefined) tabs.set(target.tabId, new TabRecord(target.tabId, debugging));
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

  guard.onCommit.add((tabId, commit) => {
    const showsImages = guard.ruleAt(parseAddress(commit.url)?.host ?? '')?.images === true;
    tabs.get(tabId)?.committed(commit, showsImages && guard.refusalIn(tabId)?.code !== 'pace');
  });
  on('Page.screencastFrame', (tab, { sessionId }) => tab.painting.frameCame(sessionId));
  guard.onAddress.add((tabId, url) => tabs.get(tabId)?.movedTo(url));
  on('Page.loadEventFired', (tab, _, { sessionId }) => (tab.history.loaded ||= sessionId === undefined));
  on('Page.domContentEventFired', (tab, _, { sessionId }) => (tab.parsed ||= sessionId === undefined));

  on('Runtime.bindingCalled', (tab, { name, payload, executionContextId }, target) => {
    const said = name === BINDING ? report.safeParse(parseJson(payload)).data : undefined;
    if (said) tab.hear(target, executionContextId, said);
  });
  on('Runtime.executionContextDestroyed', (tab, gone, { sessionId }) =>
    tab.dropFrames(
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- a binding's calls name a context by this id alone
      (frame) => frame.target.sessionId === sessionId && frame.contextId === gone.executionContextId,
    ),
  );
  on('Runtime.executionContextsCleared', (tab, _, { sessionId }) =>
    tab.dropFrames(({ target }) => target.sessionId === sessionId),
  );
  on('Target.detachedFromTarget', (tab, { sessionId }) => {
    tab.requests.cancelIn(sessionId);
    tab.dropFrames(({ target }) => target.sessionId === sessionId);
  });

  on('Network.requestWillBeSent', (tab, sent, target) => tab.requests.sent(target, sent, performance.now()));
  onRequest('Network.responseReceived', ({ response: { status, mimeType, headers } }) => ({
    status,
    mimeType,
    headers,
  }));
  // The page never learns of another site's error page, but the network does.
  onRequest('Network.responseReceivedExtraInfo', ({ statusCode: status }) =>
    status >= 400 || status === 202 ? { status } : {},
  );
  onRequest('Network.dataReceived', () => ({}));
  onRequest('Network.loadingFinished', () => ({ state: 'finished' }));
  onRequest('Network.loadingFailed', ({ errorText, canceled }) => ({
    state: errorText.includes('BLOCKED_BY_CLIENT')
      ? 'blocked'
      : canceled && !errorText.includes('ORB')
        ? 'cancelled'
        : 'failed',
    ...(errorText.includes('BLOCKED_BY_ORB') && { mimeType: 'text/html' }),
  }));
  for (const ended of ['Network.loadingFinished', 'Network.loadingFailed'] as const)
    on(ended, (tab, { requestId }) => tab.requestEnded(requestId));
  return tabs;
}
