import { JUDGED_EVENT, NEW_TAB_EVENT, SILENCE_EVENT, SUBMIT_EVENT, WATCHED_EVENT } from './names.ts';
import { dropThemInShadowRoots } from './speculation-rules.ts';

// Runs in the page's own world, and shuts the ways by which a request could leave unseen by the debugger.

/** An old page may have its own `performance` and `CustomEvent`. */
const [shared, Question] = [performance, CustomEvent];

/** Gives true if the frame guard cancels the event. */
function tell(target: EventTarget, type: string, detail?: string): boolean {
  return !EventTarget.prototype.dispatchEvent.call(
    target,
    new Question(type, { cancelable: true, composed: true, detail }),
  );
}

const isJudged = (): boolean => tell(shared, JUDGED_EVENT);

dropThemInShadowRoots(() => tell(shared, WATCHED_EVENT));

/* eslint-disable @typescript-eslint/unbound-method -- each is called with its own `this` again */
HTMLFormElement.prototype.submit = new Proxy(HTMLFormElement.prototype.submit, {
  apply(submit, form: HTMLFormElement) {
    // The question has the frame guard listen again after a rewrite. It then keeps the form in this tab.
    isJudged();
    tell(form, SUBMIT_EVENT);
    submit.call(form);
  },
});

// A script could use the new window before the guard has reached it.
window.open = new Proxy(window.open, {
  apply(open, _, [url, target, features = '']: Parameters<typeof window.open>) {
    const isFrame = target !== undefined && (/^_(?:self|top|parent)$/.test(target) || target in frames);
    // Without a click, Chrome would block the window, and no advertisement is to take the page's place.
    if (!isFrame && url && navigator.userActivation.isActive && tell(shared, NEW_TAB_EVENT, String(url)))
      return open.call(window, url, '_top', 'noopener');
    return open.call(window, url, target, isJudged() && !isFrame ? `${features},noopener` : features);
  },
});

// These workers belong to no tab, and the human's tabs would share them.
const refused = (): DOMException => new DOMException("Not in the agent's tabs.", 'SecurityError');
if ('serviceWorker' in navigator) {
  ServiceWorkerContainer.prototype.register = new Proxy(ServiceWorkerContainer.prototype.register, {
    apply: (register, container, args: Parameters<ServiceWorkerContainer['register']>) =>
      isJudged() ? Promise.reject(refused()) : register.apply(container, args),
  });
}
window.SharedWorker = new Proxy(SharedWorker, {
  construct(Worker, args: ConstructorParameters<typeof SharedWorker>) {
    if (isJudged()) throw refused();
    return new Worker(...args);
  },
});

// Chrome sends these when the page has gone, and in a tab that was closed the debugger has gone too.
const { fetchLater } = window as { fetchLater?: (...args: unknown[]) => unknown };
if (fetchLater) {
  const guarded = new Proxy(fetchLater, {
    apply(later, _, args: unknown[]) {
      if (isJudged()) throw refused();
      return later.apply(window, args);
    },
  });
  Object.assign(window, { fetchLater: guarded });
}

// No listener of the frame guard's can come before a page's own for `unload`, so those are taken away.
const farewells: Parameters<typeof removeEventListener>[] = [];
const { addEventListener: listen, removeEventListener: unlisten } = EventTarget.prototype;
window.addEventListener = function (this: EventTarget | undefined, ...args: Parameters<typeof listen>) {
  if (args[0] === 'unload' && args[1]) farewells.push([args[0], args[1], args[2]]);
  // A library may have wrapped the inherited method since.
  EventTarget.prototype.addEventListener.apply(this ?? window, args);
};
listen.call(shared, SILENCE_EVENT, () => {
  Object.assign(window, { onunload: null });
  for (const farewell of farewells) unlisten.apply(window, farewell);
});
