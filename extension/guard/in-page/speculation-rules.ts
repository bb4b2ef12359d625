/**
 * Pages fetched ahead are not shown to the debugger. Chrome acts on such rules only after observers
 * have heard of them. This holds on any site, since a search engine fetches its results ahead.
 */
export function dropSpeculationRules(scripts: Iterable<HTMLScriptElement>): void {
  for (const script of [...scripts]) if (/speculationrules/i.test(script.type)) script.remove();
}

/** An observer of the document sees into no shadow root, and only the page's own world hears of a closed one. */
export function dropThemInShadowRoots(isWatched: () => boolean): void {
  const observer = new MutationObserver((changes) => {
    const roots = new Set(changes.map(({ target }) => target.getRootNode()));
    const scripts = [...roots].flatMap((root) =>
      root instanceof ShadowRoot ? [...root.querySelectorAll('script')] : [],
    );
    if (scripts.length > 0 && isWatched()) dropSpeculationRules(scripts);
  });
  // eslint-disable-next-line @typescript-eslint/unbound-method -- it is called with its own `this` again
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(attach, host: Element, args: Parameters<Element['attachShadow']>) {
      const root = attach.apply(host, args);
      observer.observe(root, { childList: true, subtree: true, attributeFilter: ['type'] });
      return root;
    },
  });
}
