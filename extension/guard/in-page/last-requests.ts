import type { Orders, Report } from './names.ts';

/** Chrome gives a closing page half a second. */
const LINGER_MS = 200;

/** From now on, the page may ask for nothing, or only its own origin. Chrome heeds this only in the head. */
export function limitRequests(to: 'none' | 'self'): void {
  const head =
    document.querySelector('head') ??
    document.querySelector('html')?.appendChild(document.createElement('head'));
  const policy = { httpEquiv: 'content-security-policy', content: `default-src '${to}'` };
  head?.append(Object.assign(document.createElement('meta'), policy));
}

/**
 * When a tab has closed its debugger goes, and Chrome sends the requests that were still paused. So a
 * page that ends may ask for nothing more, and one whose tab closes stays until the rest are judged.
 * Gives the listeners for the window.
 */
export function lastRequestListeners(
  orders: () => Orders,
  report: (what: Report) => void,
): Record<string, (event: Event) => void> {
  let hasSuccessor = false;

  function pagehide(event: Event): void {
    const { judged, dismissed } = orders();
    if ((event as PageTransitionEvent).persisted || !event.isTrusted || dismissed) return;
    // A page that is no archive's may still save its work, but any frame could be an archive's.
    if (judged || window !== top) limitRequests('none');
    else if (!hasSuccessor) limitRequests('self');
    if (hasSuccessor || window !== top) return;
    report({ kind: 'closing' });
    // Nothing but a running handler keeps a closing tab open.
    for (const until = performance.now() + LINGER_MS; performance.now() < until;);
  }
  return {
    pageswap: ({ isTrusted }) => (hasSuccessor ||= isTrusted),
    pageshow: () => (hasSuccessor = false),
    pagehide,
  };
}
