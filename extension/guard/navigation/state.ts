import type { Failure } from '../../../protocol/errors.ts';

export type Watching =
  /** Chrome's own rules keep the tab from every archive. Its next page gives a new chance to attach. */
  | { name: 'unattached' }
  | { name: 'attaching'; tries: number; interrupted?: true; sawCommit?: true; promptedAgain?: true }
  /** The debugger does not see a navigation that began before it was attached, and one may be under way. */
  | { name: 'attached' }
  /** Every request pauses for our word. */
  | { name: 'watched' }
  /** The tab was closed or taken over. */
  | { name: 'released' };

/** A page on which the tab only waits: the gate, or a holding page. A reload takes it on. */
export type Hold = { name: 'waiting'; ms: number } | { name: 'due' } | { name: 'reloading' };

/** What a tab shows, or is about to show. */
export interface Page {
  /** Counts the pages of one tab. */
  id: number;
  url: string;
  /** The request that brings it. Absent where the page came without our word. */
  request?: string;
  /** The addresses that redirected to it. */
  via?: string[];
  status?: number | undefined;
  /** Our own page stands in for the archive's. */
  notice?: Failure;
  hold?: Hold;
  isImage?: boolean;
  /** It was loaded while its site's images were open. */
  withImages?: boolean;
  /** The human opened it before the tab became the agent's, so it is never taken away. */
  humans?: boolean;
  unreachable?: boolean;
  committedAt?: number;
  /** It has sent the tab on by itself, as a permalink may. */
  forwards?: true;
  /** Its site rests, so nothing may be done on it. */
  rest?: Failure | undefined;
}

/** A request for a page, paused before it leaves or with its answer. Each hop of a redirect is one. */
export interface PageRequest {
  /** Names this hop. */
  hop: string;
  /** The same for every hop, and for the document that it brings. */
  id: string;
  url: string;
  redirectedFrom?: string | undefined;
  isPost: boolean;
  isUpload: boolean;
  /** It is for a link with `download`, and leaves the tab as it is. */
  isDownload: boolean;
}

export interface TabState {
  watching: Watching;
  /** Counts the attachments, so that news from an earlier one is known as such. */
  attachment: number;
  /** We have heard the tab's last navigation end. */
  navigationEnded: boolean;
  /** What the tab shows as the debugger is attached is the human's. */
  showsHumansPage: boolean;
  pagesMade: number;
  page?: Page;
  /** The page that was let go last, and the one before it, which may still commit if it had its answer. */
  next?: Page | undefined;
  overtaken?: Page | undefined;
  /** The request that is being judged or is on its way, with its slot until the host has been told of the answer. */
  request?:
    (Pick<PageRequest, 'hop' | 'id' | 'url'> & { via: string[]; slot?: number | undefined }) | undefined;
  /** The refusal for which the page is being taken away. */
  eviction?: Failure | undefined;
}

export function newTabState(showsHumansPage: boolean): TabState {
  return {
    watching: { name: 'unattached' },
    attachment: 0,
    navigationEnded: false,
    showsHumansPage,
    pagesMade: 0,
  };
}

export function isAttached({ watching }: TabState): boolean {
  return watching.name === 'attached' || watching.name === 'watched';
}
