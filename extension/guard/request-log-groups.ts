import { withoutFragment } from '../../policy/address.ts';
import { LONGEST_LOGGED_URL } from '../../policy/logged-request.ts';
import { excerpt } from '../../policy/words.ts';
import type { RequestGroup } from '../../protocol/request-log.ts';
import type { AgentTab } from './memory.ts';
import type { PausedRequest } from './paused-request.ts';

function groupOf(key: string, kind: string, url: string, images: string | null = null): RequestGroup {
  return { key, kind, url: excerpt(url, LONGEST_LOGGED_URL), images };
}

/** Says which page or save a request of the agent's tabs belongs to. */
export class RequestGroups {
  /** One save runs at a time. */
  #save: { group: RequestGroup; tabId?: number } | undefined;

  /** Returns the function that ends it. */
  beginSave(url: string, images: string | null): () => void {
    this.#save = { group: groupOf(crypto.randomUUID(), 'save', url, images) };
    return () => (this.#save = undefined);
  }

  /** From now on, all that this tab asks for belongs to the running save. */
  saveUses(tabId: number): void {
    if (this.#save) this.#save.tabId = tabId;
  }

  /** Without `paused`, the request is one that the page shown has made. */
  of(tabId: number, { state, mainFrame }: AgentTab, paused?: PausedRequest): RequestGroup {
    if (this.#save?.tabId === tabId) return this.#save.group;
    const { networkId, resourceType, frameId, request } = paused?.event ?? {};
    const opensPage = resourceType === 'Document' && !paused?.sessionId && (mainFrame ?? frameId) === frameId;
    if (opensPage && request && networkId !== undefined)
      return groupOf(networkId, request.method === 'GET' ? 'page' : 'post', request.url);

    // A new page's first requests may come before word of its commit, but not before its answer.
    const status = state.next?.status;
    const page = status !== undefined && (status < 300 || status >= 400) ? state.next : state.page;
    const url = withoutFragment(page?.url ?? paused?.url ?? '');
    return groupOf(page?.request ?? `${tabId} ${page?.id ?? 0} ${page?.committedAt ?? 0}`, 'page', url);
  }
}
