import { browser } from '../../platform/browser.ts';
import type { WorkerParts } from '../../guard/worker-parts.ts';
import { pageUrl } from '../base/pages.ts';
import { startBadge } from './badge.ts';
import { startConsentWindows } from './consent-window.ts';
import type { ConsentWindows } from './consent-window.ts';
import { startHumanCalls } from './human-call.ts';
import { servePages } from './page-ports.ts';
import { reportPassedChecks } from './passed-checks.ts';
import { tabHandlers } from './tab-handlers.ts';
import { startWaitingCount } from './waiting-count.ts';

export function startUi(parts: WorkerParts): ConsentWindows['forHost'] {
  const { link, guard, onChanged } = parts;
  const consent = startConsentWindows(link);
  const showWaiting = startBadge(parts);
  let waiting = 0;

  const tellPages = servePages(link, {
    ...consent.handlers,
    ...tabHandlers(guard),
    'link.retry': () => link.reconnect().then(() => null),
    'link.mendRules': (wish) => link.mendRules(wish).then(() => null),
    'agent.installed': () => guard.ready.then(() => guard.agentInstalled()),
    'agent.stopped': () => guard.ready.then(() => guard.rulebook().stopped),
    'agent.stop': () => guard.stop().then(() => null),
    'agent.resume': () => guard.resume().then(() => null),
    'badge.waiting': () => waiting,
  });
  onChanged.add(tellPages);
  guard.onChange.add(() => tellPages('tabs'));
  guard.onLogged.add(() => tellPages('log'));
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
