import { parseAddress, withoutFragment } from '../../policy/address.ts';
import type { Failure } from '../../protocol/errors.ts';
import { browser } from '../platform/browser.ts';
import type { Core } from './core.ts';

export const TAKEN_OVER: Failure = {
  code: 'taken-over',
  message: 'The human has taken this tab over.',
  hint: 'Work in another tab until they hand it back.',
};

/** Each result of the agent's tools lists the titles of its tabs, so this reaches it without the hook. */
const TITLE_MARK = '✋ Taken over by the human · ';

/** Runs in the page. */
function markTitle(mark: string, marked: boolean): void {
  const title = document.title.startsWith(mark.trim()) ? document.title.slice(mark.length) : document.title;
  document.title = marked ? mark + title : title;
}

/** Tells the agent of the tabs that the human has taken over, also where it names none or has no hook. */
export class TakenOverTabs {
  readonly #core: Core;
  /** Those of which a save has told the agent. */
  readonly #told = new Set<number>();

  constructor(core: Core) {
    this.#core = core;
    browser.webRequest.onBeforeRequest.addListener(
      core.listener(({ tabId, url }) => this.#cameToGate(tabId, url)),
      { urls: ['http://127.0.0.1/*'], types: ['main_frame'] },
    );
  }

  /** Fails quietly on a page that Chrome keeps from extensions. */
  mark(tabId: number, marked: boolean): void {
    if (!marked) this.#told.delete(tabId);
    browser.scripting
      .executeScript({
        target: { tabId },
        injectImmediately: true,
        func: markTitle,
        args: [TITLE_MARK, marked],
      })
      .catch(console.debug);
  }

  /** A tool that is given no tab acts on the first of its session's group. */
  async refusalOfUnnamed(): Promise<Failure | undefined> {
    const { takenOver, groups } = this.#core.memory;
    if (takenOver.size === 0) return undefined;
    const tabs = await browser.tabs.query({});
    const first = tabs.find(
      (tab) =>
        takenOver.has(tab.id ?? -1) &&
        groups.get(tab.groupId) === 'agent' &&
        tabs.find(({ groupId }) => groupId === tab.groupId) === tab,
    );
    if (first?.id === undefined) return undefined;
    return {
      ...TAKEN_OVER,
      message: `${TAKEN_OVER.message} It is tab ${first.id}, on which a call without a tab's id would act.`,
      hint: 'Name another tab in "tabId", or create one, until they hand it back.',
    };
  }

  /** A save would otherwise go round the human unnoticed, by opening their page anew. It is refused once for each such tab. */
  refusalOfSave(url: string): Failure | undefined {
    const host = parseAddress(url)?.host;
    const untold = [...this.#core.memory.takenOver].filter(
      ([tabId, shown]) => !this.#told.has(tabId) && host !== undefined && parseAddress(shown)?.host === host,
    );
    for (const [tabId] of untold) this.#told.add(tabId);
    if (untold.length === 0) return undefined;
    return {
      ...TAKEN_OVER,
      message: `${TAKEN_OVER.message} It showed this archive, and nothing was saved.`,
      hint: 'Leave that tab to them. The same command, run again, opens the page in another.',
    };
  }

  /** The human may have gone on to a page without the mark. Their own reload comes to the gate too. */
  async #cameToGate(tabId: number, gateUrl: string): Promise<void> {
    const { memory, rules } = this.#core;
    const held = rules.atGate(gateUrl);
    if (held?.cause !== 'agent' || !memory.takenOver.has(tabId)) return;
    const { url = '' } = await browser.tabs.get(tabId);
    if (withoutFragment(url) !== withoutFragment(held.url)) this.mark(tabId, true);
  }
}
