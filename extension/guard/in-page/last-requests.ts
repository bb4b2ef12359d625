import { NOTICE_MARK } from '../../../policy/notice-page.ts';
import { listenForGood } from '../../platform/lasting-listeners.ts';
import { SILENCE_EVENT } from './names.ts';
import type { Orders, Report } from './names.ts';

/** Chrome gives a closing page half a second. */
const LINGER_MS = 200;
/** A page that was asked longer ago than this whether it may go has stayed. */
const ASKED_MS = 1000;
const END_MARK = 'strom-guard-limit';

type Limit = 'none' | 'self';

/** What Chrome has, and TypeScript's library lacks. */
declare const scheduler: { postTask(task: () => void, options: { priority: string }): Promise<void> };

function markEnd(fields: Partial<HTMLMetaElement> = {}): void {
  const head =
    document.querySelector('head') ??
    document.querySelector('html')?.appendChild(document.createElement('head'));
  head?.append(Object.assign(document.createElement('meta'), { id: END_MARK, ...fields }));
}

/** From now on, the page may ask for nothing, or only its own origin. Chrome heeds this only in the head. */
export function limitRequests(to: Limit): void {
  markEnd({ httpEquiv: 'content-security-policy', content: `default-src '${to}'` });
}

/** Nothing but a running handler keeps a closing tab open. */
function linger(): void {
  for (const until = performance.now() + LINGER_MS; performance.now() < until;);
}

/**
 * When a tab has closed its debugger goes, and Chrome sends the requests that were still paused. So a
 * page that ends may ask for nothing more, and one whose tab closes stays until the rest are judged.
 * Gives the function to call when the orders have changed.
 */
export function guardLastRequests(orders: () => Orders, report: (what: Report) => void): () => void {
  let hasSuccessor = false;
  let askedAt = -Infinity;
  let isSilenced = false;

  /**
   * A `javascript:` address ends a page just as closing does, and the document that it writes would
   * inherit the limit. But only a closing page runs another task. Until then the page's own scripts hear
   * nothing of the end.
   */
  function endUnasked(limit: Limit, pagehide: Event): void {
    isSilenced = true;
    pagehide.stopImmediatePropagation();
    markEnd();
    void scheduler.postTask(() => limitRequests(limit), { priority: 'user-blocking' });
    performance.dispatchEvent(new Event(SILENCE_EVENT));
    linger();
  }

  function pagehide(event: Event): void {
    const { judged, dismissed } = orders();
    if ((event as PageTransitionEvent).persisted || !event.isTrusted || dismissed) return;
    // The tab is not closing while the page around this frame lives on. A `javascript:` address may be
    // filling the frame, and its document would inherit the limit.
    if (frameElement && !frameElement.ownerDocument.getElementById(END_MARK)) return;
    // A page that is no archive's may still save its work, but any frame could be an archive's.
    const limit = judged || window !== top ? 'none' : 'self';
    if (hasSuccessor || window !== top) {
      if (limit === 'none') limitRequests(limit);
      return;
    }
    report({ kind: 'closing' });
    if (performance.now() - askedAt > ASKED_MS) {
      endUnasked(limit, event);
      return;
    }
    limitRequests(limit);
    linger();
  }

  function beforeunload({ isTrusted }: Event): void {
    if (isTrusted) askedAt = performance.now();
  }

  /**
   * Chrome ends a page that is still loading without a word, unless the page wants to be asked first.
   * That slows the way to the next page, so an archive's page wants it only until it has loaded.
   * A notice asks for nothing, and never wants it: Chrome may wait for ever for the word of a page
   * that is being replaced.
   */
  function wantToBeAsked(): void {
    const { judged, dismissed } = orders();
    const mayAsk = (document.querySelector(':root')?.id ?? NOTICE_MARK) !== NOTICE_MARK;
    if (!dismissed && window === top && mayAsk && (!judged || document.readyState !== 'complete'))
      addEventListener('beforeunload', beforeunload, true);
    else removeEventListener('beforeunload', beforeunload, true);
  }

  listenForGood(window, ['pageswap'], ({ isTrusted }) => (hasSuccessor ||= isTrusted));
  listenForGood(window, ['pageshow'], () => {
    hasSuccessor = false;
    wantToBeAsked();
  });
  listenForGood(window, ['pagehide'], pagehide);
  listenForGood(window, ['visibilitychange'], (event) => isSilenced && event.stopImmediatePropagation());
  // A page that rewrites itself loses its listeners, and is loading again.
  new MutationObserver(wantToBeAsked).observe(document, { childList: true });
  wantToBeAsked();
  return wantToBeAsked;
}
