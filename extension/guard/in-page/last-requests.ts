import type { Orders, Report } from './names.ts';

/** Chrome gives a closing page half a second. */
const LINGER_MS = 200;

/**
 * When a tab has closed its debugger goes, and Chrome sends the requests that were still paused. So a
 * page that ends may ask for nothing more, and one whose tab closes stays until the rest are judged.
 */
export function guardLastRequests(orders: () => Orders, report: (what: Report) => void): void {
  let hasSuccessor = false;
  addEventListener('pageswap', ({ isTrusted }) => (hasSuccessor ||= isTrusted), true);
  addEventListener('pageshow', () => (hasSuccessor = false), true);

  function end({ persisted, isTrusted }: PageTransitionEvent): void {
    const { judged, dismissed } = orders();
    if (persisted || !isTrusted || dismissed) return;
    const policy = { httpEquiv: 'content-security-policy', content: "default-src 'none'" };
    if (judged) document.querySelector('head')?.append(Object.assign(document.createElement('meta'), policy));
    if (hasSuccessor || window !== top) return;
    report({ kind: 'closing' });
    // Nothing but a running handler keeps a closing tab open.
    for (const until = performance.now() + LINGER_MS; performance.now() < until;);
  }
  addEventListener('pagehide', end, true);
}
