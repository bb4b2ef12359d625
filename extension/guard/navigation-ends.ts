import { Listeners } from '../listeners.ts';

interface Frame {
  tabId: number;
  frameId: number;
}

/**
 * Knows which tabs have ended their last navigation. Chrome tells that of every tab or of none, and
 * each telling slows a page of the human's, so it listens only when told to.
 */
export class NavigationEnds {
  readonly onEnd = new Listeners<[tabId: number]>();
  readonly #ended = new Set<number>();
  #listening = false;

  readonly #began = ({ tabId, frameId }: Frame): void => {
    if (frameId === 0) this.#ended.delete(tabId);
  };

  readonly #over = ({ tabId, frameId }: Frame): void => {
    if (frameId !== 0) return;
    this.#ended.add(tabId);
    this.onEnd.tell(tabId);
  };

  listen(wanted: boolean): void {
    if (wanted === this.#listening) return;
    this.#listening = wanted;
    this.#ended.clear();
    const { onBeforeNavigate, onCommitted, onErrorOccurred } = chrome.webNavigation;
    const change = wanted ? 'addListener' : 'removeListener';
    onBeforeNavigate[change](this.#began);
    onCommitted[change](this.#over);
    onErrorOccurred[change](this.#over);
  }

  /** We know by other means that the tab is on no way to another page. Call it while listening. */
  noteEnded(tabId: number): void {
    this.#ended.add(tabId);
  }

  /** Of a tab that we have heard nothing of, it is known only once its page has loaded. */
  async hasEnded(tabId: number): Promise<boolean> {
    const { pendingUrl, status } = await chrome.tabs.get(tabId);
    return pendingUrl === undefined && (status !== 'loading' || this.#ended.has(tabId));
  }
}
