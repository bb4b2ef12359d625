import { WAITS_MARK } from '../../../policy/notice-page.ts';
import { WAITING_BLANK } from './names.ts';

/**
 * The agent's `navigate` returns when its tab first has loaded, so a page on which the tab only waits
 * must not finish. A frame whose document stays open sees to that, and asks nobody for anything.
 */
export function keepLoadingIfWaiting(): void {
  if (window !== top || (location.href !== WAITING_BLANK && !document.getElementById(WAITS_MARK))) return;
  const frame = Object.assign(document.createElement('iframe'), { hidden: true });
  document.documentElement.appendChild(frame).contentDocument?.open();
}
