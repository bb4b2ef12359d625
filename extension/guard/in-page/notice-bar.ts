/** Most turns have their slot sooner. */
const SHOW_AFTER_MS = 300;
const STYLE =
  'all:initial;position:fixed;inset:0 0 auto;z-index:2147483647;pointer-events:none;padding:8px 16px;' +
  'font:15px/1.4 system-ui,sans-serif;color:#1f1a05;background:#ffe9a8;border-bottom:1px solid #8a6d00';

let bar: HTMLElement | undefined;
let due: ReturnType<typeof setTimeout> | undefined;

function show(text: string): void {
  bar ??= Object.assign(document.createElement('div'), { role: 'status' });
  bar.style.cssText = STYLE;
  bar.textContent = text;
  (document.querySelector('body') ?? document.documentElement).append(bar);
}

/** Says it where an agent without the hook will read it: in the page's text, and in a screenshot. */
export function showNotice(text: string | undefined): void {
  if (window !== top) return;
  clearTimeout(due);
  if (text === undefined) bar?.remove();
  else if (bar?.isConnected) show(text);
  else due = setTimeout(show, SHOW_AFTER_MS, text);
}
