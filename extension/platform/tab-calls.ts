import { browser } from './browser.ts';

type Words = Pick<
  chrome.notifications.NotificationCreateOptions,
  'title' | 'message' | 'buttons' | 'requireInteraction'
>;

/** Gives the id of the tab's window. */
export async function bringForward(tabId: number): Promise<number> {
  const { windowId } = await browser.tabs.get(tabId);
  const { state } = await browser.windows.get(windowId);
  await browser.tabs.update(tabId, { active: true });
  await browser.windows.update(windowId, {
    focused: true,
    ...(state === 'minimized' && { state: 'normal' }),
  });
  return windowId;
}

/** Notifications of one kind that call the human to a tab. Their ids name it, for a worker that was stopped meanwhile. */
export class TabCalls {
  readonly #prefix: string;

  constructor(kind: string) {
    this.#prefix = `${kind}:`;
  }

  /** A system that shows no notifications stops nothing. */
  async raise(tabId: number, words: Words): Promise<void> {
    const iconUrl = browser.runtime.getURL('assets/icons/128.png');
    await browser.notifications
      .create(`${this.#prefix}${tabId}`, { type: 'basic', iconUrl, ...words })
      .catch(console.warn);
  }

  async end(tabId: number): Promise<void> {
    await browser.notifications.clear(`${this.#prefix}${tabId}`);
  }

  /** The tabs to which the human is being called. */
  async standing(): Promise<number[]> {
    return Object.keys(await browser.notifications.getAll()).flatMap((id) => this.#tabOf(id) ?? []);
  }

  /** A click ends the call and brings its tab forward. Then `followed` is told. */
  listen(followed?: (click: { tabId: number; windowId: number; onButton: boolean }) => Promise<void>): void {
    const follow = async (id: string, onButton: boolean): Promise<void> => {
      const tabId = this.#tabOf(id);
      if (tabId === undefined) return;
      await this.end(tabId);
      // The tab may have been closed.
      const windowId = await bringForward(tabId).catch(() => undefined);
      if (windowId !== undefined) await followed?.({ tabId, windowId, onButton });
    };
    browser.notifications.onClicked.addListener((id) => void follow(id, false));
    browser.notifications.onButtonClicked.addListener((id) => void follow(id, true));
  }

  #tabOf(id: string): number | undefined {
    return id.startsWith(this.#prefix) ? Number(id.slice(this.#prefix.length)) : undefined;
  }
}
