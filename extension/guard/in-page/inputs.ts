import type { Input } from '../../../policy/turn-taking.ts';

/** A label, a key or a page's handler passes a click on within this time. */
const PASSED_ON_MS = 10;

let lastRealAt = -Infinity;

/** What of the agent's doing this event is, if it may bring new content. */
export function inputOf(event: Event): Input | undefined {
  const { type, isTrusted: real } = event;
  if (!['pointerdown', 'keydown', 'click', 'change', 'input', 'wheel'].includes(type)) return undefined;
  const [target] = event.composedPath();
  const within = (selector: string): boolean => target instanceof Element && !!target.closest(selector);
  const picks = type === 'click' || (type === 'change' && !real && within('select'));
  const isPassedOn = performance.now() - lastRealAt < PASSED_ON_MS;
  if (real && type !== 'pointerdown') lastRealAt = performance.now();
  const isKey = type === 'keydown' && !within('input, textarea, [contenteditable]');
  const distinct = isKey || (picks && !isPassedOn);
  return { real, distinct, runsScript: within('a[href^="javascript:" i]') };
}

const imageIn = (style: string | null): string | undefined => /url\(.*?\)/.exec(style ?? '')?.[0];

/** Chrome does not say whose script has given an element another background image. */
export function swapsBackground({ target, attributeName, oldValue }: MutationRecord): boolean {
  const before = attributeName === 'style' ? imageIn(oldValue) : undefined;
  return before !== undefined && before !== imageIn((target as Element).getAttribute('style'));
}

/** A tile may be as large, but is square. */
const SCAN_SIDE = 300;

/** The new address of a picture that has the size of a scan on the page. */
export function swappedScanIn({ target, attributeName }: MutationRecord): string[] {
  if (attributeName !== 'src' || !(target instanceof HTMLImageElement) || !target.src.startsWith('http'))
    return [];
  const { width, height, src } = target;
  return width !== height && Math.min(width, height) >= SCAN_SIDE ? [src] : [];
}
