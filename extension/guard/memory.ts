import type { Failure } from '../../protocol/errors.ts';

/** What a tab shows, or is about to show. */
export interface Page {
  url: string;
  /** The id of the request that brings it. */
  request?: string | undefined;
  /** The site has answered that request. */
  answered?: true;
  /** Our own page stands in for the archive's. */
  notice?: Failure;
  /** The notice is a holding page, to be reloaded after so long. */
  holdMs?: number;
  /** That reload has begun. */
  resumed?: true;
  isImage?: boolean;
  /** The human opened it before the tab became the agent's, so it is never taken away. */
  humans?: boolean;
  /** It was loaded while its site's images were open. */
  withImages?: boolean;
  unreachable?: boolean;
  /** Its site rests, so nothing may be done on it. */
  rest?: Failure | undefined;
}

/** A copy of our script in one frame. */
export interface Sentry {
  sessionId: string | undefined;
  contextId: number;
  /** The check for a human that it sees. */
  check: string;
}

export interface AgentTab {
  attached: boolean;
  /** Attached, and with no navigation under way that began before that. */
  watched: boolean;
  mainFrame?: string;
  /** What the tab showed as the human's, until the debugger is attached. */
  humansUrl?: string | undefined;
  page?: Page;
  next?: Page | undefined;
  /** The page that was next before that. It may still commit, if it had its answer. */
  overtaken?: Page | undefined;
  /** The page request that is being judged or is on its way, and its slot. */
  flight?: { id: string | undefined; url: string; slot?: number | undefined } | undefined;
  sentries: Sentry[];
}

export type GroupOwner = 'agent' | 'human' | { inDoubtUntil: number };

interface State {
  tabs: [number, AgentTab][];
  takenOver: [number, string][];
  groups: [number, GroupOwner][];
  activity: Activity;
}

interface Activity {
  period: string;
  lastSign: number;
  ended: boolean;
}

/** What the guard knows of tabs. Like the session rules, it outlives the worker but not the browser. */
export class Memory {
  tabs = new Map<number, AgentTab>();
  /** Each with the address that it showed then, for as long as it shows that. */
  takenOver = new Map<number, string>();
  groups = new Map<number, GroupOwner>();
  activity: Activity = { period: '', lastSign: 0, ended: true };
  /** The browser has started since the worker last ran. */
  fresh = true;
  #saving = false;
  #saved = '';

  async recall(): Promise<void> {
    const { guard: saved } = await chrome.storage.session.get<{ guard?: string }>('guard');
    this.fresh = saved === undefined;
    if (saved === undefined) return;
    const guard = JSON.parse(saved) as State;
    this.tabs = new Map(guard.tabs);
    this.takenOver = new Map(guard.takenOver);
    this.groups = new Map(guard.groups);
    this.activity = guard.activity;
  }

  /** Call it after, or in the same turn as, any change. */
  save(): void {
    if (this.#saving) return;
    this.#saving = true;
    queueMicrotask(() => {
      this.#saving = false;
      const { tabs, takenOver, groups, activity } = this;
      const guard: State = { tabs: [...tabs], takenOver: [...takenOver], groups: [...groups], activity };
      // Chrome stores one text faster than a tree, and it does so on the thread that every tab waits for.
      const text = JSON.stringify(guard);
      if (text !== this.#saved) void chrome.storage.session.set({ guard: text });
      this.#saved = text;
    });
  }
}
