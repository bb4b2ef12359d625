import { browser } from '../platform/browser.ts';
import type { TabState } from './navigation/state.ts';

/** A copy of our script in one frame. */
export interface FrameGuard {
  sessionId: string | undefined;
  contextId: number;
  /** The check for a human that it sees. */
  check: string;
}

export interface AgentTab {
  /** Only `NavigationRunner` changes it. */
  state: TabState;
  mainFrame?: string;
  /** It is about to be closed, and its page may ask for nothing more. */
  isQuiet?: true;
  frameGuards: FrameGuard[];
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
  lastAt: number;
  ended: boolean;
}

/** What the guard knows of tabs. Like the session rules, it outlives the worker but not the browser. */
export class Memory {
  tabs = new Map<number, AgentTab>();
  /** Each with the address that it showed then, for as long as it shows that. */
  takenOver = new Map<number, string>();
  groups = new Map<number, GroupOwner>();
  activity: Activity = { period: '', lastAt: 0, ended: true };
  /** The browser has started since the worker last ran. */
  fresh = true;
  #saving = false;
  #saved = '';

  async recall(): Promise<void> {
    const { guard: saved } = await browser.storage.session.get<{ guard?: string }>('guard');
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
      if (text !== this.#saved) void browser.storage.session.set({ guard: text });
      this.#saved = text;
    });
  }
}
