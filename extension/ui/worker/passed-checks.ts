import { browser } from '../../platform/browser.ts';
import type { WorkerParts } from '../../guard/worker-parts.ts';
import { liesBehindCheck } from './check-sequel.ts';
import { showsHumanCheck } from './tab-handlers.ts';

/** A page that reloads, or is handed back, shows no check until the guard has looked at it anew. */
const SETTLE_MS = 3000;

/** Tells the host when a check for a human has gone from an agent's tab, so that its tasks return. */
export function reportPassedChecks({ guard, link }: WorkerParts): void {
  /** The address at which each tab showed its check. The human may take longer than the worker lives. */
  const checks = new Map<number, string>();
  const timers = new Map<number, ReturnType<typeof setTimeout>>();
  const recalled = browser.storage.session.get<{ checks?: [number, string][] }>('checks').then((saved) => {
    for (const [tabId, url] of saved.checks ?? []) checks.set(tabId, url);
  });

  function note(tabId: number, url: string | undefined): void {
    if (checks.get(tabId) === url) return;
    if (url === undefined) checks.delete(tabId);
    else checks.set(tabId, url);
    void browser.storage.session.set({ checks: [...checks] });
  }

  /** A tab that the human has taken over is not read until they hand it back. */
  const isClear = (tabId: number): boolean => guard.ownerOf(tabId) === 'agent' && !guard.refusalIn(tabId);

  async function conclude(tabId: number): Promise<void> {
    const url = checks.get(tabId);
    if (url === undefined || !isClear(tabId)) return;
    const [{ status }, frame] = await Promise.all([
      browser.tabs.get(tabId),
      browser.webNavigation.getFrame({ tabId, frameId: 0 }),
    ]);
    if (status === 'loading') {
      concludeLater(tabId);
      return;
    }
    if (!isClear(tabId) || frame?.errorOccurred !== false) return;
    if (liesBehindCheck(url, frame.url)) await link.call('waiting.checkPassed', { url });
    note(tabId, undefined);
  }

  function concludeLater(tabId: number): void {
    const due = (): void => {
      timers.delete(tabId);
      // If the host is down, the check stays noted until it is back.
      conclude(tabId).catch(console.debug);
    };
    if (!timers.has(tabId)) timers.set(tabId, setTimeout(due, SETTLE_MS));
  }

  async function review(): Promise<void> {
    await Promise.all([recalled, guard.ready]);
    for (const tabId of checks.keys()) {
      if (guard.ownerOf(tabId) === 'human') note(tabId, undefined);
      if (isClear(tabId)) concludeLater(tabId);
      else {
        clearTimeout(timers.get(tabId));
        timers.delete(tabId);
      }
    }
    for (const tabId of guard.agentTabs().filter((each) => showsHumanCheck(guard, each))) {
      const { url } = await browser.tabs.get(tabId);
      if (url !== undefined && showsHumanCheck(guard, tabId)) note(tabId, url);
    }
  }

  const look = (): void => void review().catch(console.debug);
  guard.onChange.add(look);
  link.onState.add(look);
}
