// For the scripts that run in the agent's pages. `document.open()` removes every listener from a
// document and its window, but leaves its observers.

const additions: (() => void)[] = [];

/** Does nothing where the listeners are in place. */
export function restoreListeners(): void {
  for (const add of additions) add();
}

/** Listens in the capturing phase, and goes on doing so in a page that rewrites itself. */
export function listenForGood(
  target: Window | Document,
  types: readonly string[],
  listener: (event: Event) => void,
  { passive = false } = {},
): void {
  const add = (): void => {
    for (const type of types) target.addEventListener(type, listener, { capture: true, passive });
  };
  if (additions.push(add) === 1)
    new MutationObserver(restoreListeners).observe(document, { childList: true });
  add();
}
