import { listenForGood } from '../../platform/lasting-listeners.ts';
import type { Orders, Report } from './names.ts';

/** Chrome gives a closing page half a second. */
const LINGER_MS = 200;
const LIMIT_ID = 'strom-guard-limit';

/** From now on, the page may ask for nothing, or only its own origin. Chrome heeds this only in the head. */
export function limitRequests(to: 'none' | 'self'): void {
  const head =
    document.querySelector('head') ??
    document.querySelector('html')?.appendChild(document.createElement('head'));
  const policy = { id: LIMIT_ID, httpEquiv: 'content-security-policy', content: `default-src '${to}'` };
  head?.append(Object.assign(document.createElement('meta'), policy));
}

/**
 * When a tab has closed its debugger goes, and Chrome sends the requests that were still paused. So a
 * page that ends may ask for nothing more, and one whose tab closes stays until the rest are judged.
 */
export function guardLastRequests(orders: () => Orders, report: (what: Report) => void): void {
  let hasSuccessor = false;

  function pagehide(event: Event): void {
    const { judged, dismissed } = orders();
    if ((event as PageTransitionEvent).persisted || !event.isTrusted || dismissed) return;
    // The tab is not closing while the page around this frame lives on. A `javascript:` address may be
    // filling the frame, and its document would inherit the limit.
    if (frameElement && !frameElement.ownerDocument.getElementById(LIMIT_ID)) return;
    // A page that is no archive's may still save its work, but any frame could be an archive's.
    if (judged || window !== top) limitRequests('none');
    else if (!hasSuccessor) limitRequests('self');
    if (hasSuccessor || window !== top) return;
    report({ kind: 'closing' });
    // Nothing but a running handler keeps a closing tab open.
    for (const until = performance.now() + LINGER_MS; performance.now() < until;);
  }
  listenForGood(window, ['pageswap'], ({ isTrusted }) => (hasSuccessor ||= isTrusted));
  listenForGood(window, ['pageshow'], () => (hasSuccessor = false));
  listenForGood(window, ['pagehide'], pagehide);
}
