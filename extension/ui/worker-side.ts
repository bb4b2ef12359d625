import { browser } from '../browser.ts';
import type { WorkerParts } from '../worker-parts.ts';
import { pageUrl } from './base/pages.ts';
import { startBadge } from './worker/badge.ts';
import { startConsentWindows } from './worker/consent-window.ts';
import type { ConsentWindows } from './worker/consent-window.ts';
import { startHumanCalls } from './worker/human-call.ts';
import { servePages } from './worker/page-ports.ts';
import { reportPassedChecks } from './worker/passed-checks.ts';
import { tabHandlers } from './worker/tab-handlers.ts';
import { startWaitingCount } from './worker/waiting-count.ts';

export function startUi(parts: WorkerParts): ConsentWindows['forHost'] {
  const { link, guard, onChanged } = parts;
  const consent = startConsentWindows(link);
  const showWaiting = startBadge(parts);
  let waiting = 0;

  const tellPages = servePages(link, {
    ...consent.handlers,
    ...tabHandlers(guard),
    'link.retry': () => link.reconnect().then(() => null),
    'agent.installed': () => guard.ready.then(() => guard.agentInstalled()),
    'badge.waiting': () => waiting,
  });
  onChanged.add(tellPages);
  guard.onChange.add(() => tellPages('tabs'));
  startHumanCalls(guard);
  reportPassedChecks(parts);
  startWaitingCount(parts, (count) => {
    waiting = count;
    showWaiting(count);
    tellPages('badge');
  });

  browser.runtime.onInstalled.addListener(({ reason }) => {
    if (reason === 'install') void welcomeOnce();
  });
  return consent.forHost;
}

/** An extension loaded from the command line is installed anew at every start. */
async function welcomeOnce(): Promise<void> {
  if ((await browser.storage.local.get('welcomed')).welcomed) return;
  await browser.storage.local.set({ welcomed: true });
  await browser.tabs.create({ url: pageUrl('welcome') });
}
