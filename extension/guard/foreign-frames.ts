import { messageOf } from '../../protocol/errors.ts';
import { browser } from '../platform/browser.ts';
import { sleep } from '../platform/sleep.ts';

const LONGEST_PAUSE_MS = 500;

/** Runs in the page. Password managers keep their frames in closed shadow roots. */
function removeInPage(): void {
  const roots: ParentNode[] = [document];
  for (const root of roots) {
    for (const element of root.querySelectorAll('*')) {
      if (element.matches('iframe[src^="chrome-extension:"]')) element.remove();
      const shadow = element instanceof HTMLElement && chrome.dom.openOrClosedShadowRoot(element);
      if (shadow) roots.push(shadow);
    }
  }
}

/**
 * While another extension has a frame in a tab, Chrome takes no debugger's command for it, and the
 * page's requests would stay paused or blocked. So we remove the frame, as the agent's extension does.
 */
export class ForeignFrames {
  readonly #removing = new Map<number, Promise<unknown>>();

  /** Tries again for as long as such a frame is in the way. It fails where the whole page is an extension's. */
  async past<Result>(tabId: number, command: () => Promise<Result>): Promise<Result> {
    for (let pauseMs = 5; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
      try {
        return await command();
      } catch (error) {
        if (!messageOf(error).includes('different extension')) throw error;
      }
      await this.#remove(tabId);
      await sleep(pauseMs);
    }
  }

  #remove(tabId: number): Promise<unknown> {
    const removing =
      this.#removing.get(tabId) ??
      browser.scripting
        .executeScript({ target: { tabId, allFrames: true }, func: removeInPage, injectImmediately: true })
        .finally(() => this.#removing.delete(tabId));
    this.#removing.set(tabId, removing);
    return removing;
  }
}
