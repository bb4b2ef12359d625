import type { SiteRule } from '../../policy/page-request.ts';
import type { Failure } from '../../protocol/errors.ts';
import type { Rulebook } from '../../protocol/guard.ts';
import type { Listeners } from '../platform/listeners.ts';
import type { Commit } from './navigation/events.ts';
import type { RequestGroups } from './request-log-groups.ts';

/** `taken-over` is a tab of the agent's that the human has for now. */
export type Owner = 'agent' | 'human' | 'taken-over';

/** What the guard offers the rest of the extension. */
export interface GuardApi {
  /** Await it before asking anything: a worker that has just woken must first recall its state. */
  ready: Promise<void>;
  /** An owner or the rules have changed. */
  onChange: Listeners;
  /** A document has committed in one of the agent's tabs. */
  onCommit: Listeners<[tabId: number, commit: Commit]>;
  /** Such a document has given itself another address. */
  onAddress: Listeners<[tabId: number, url: string]>;
  /** A check for a human has stood in one of the agent's tabs for 15 s. */
  onHumanNeeded: Listeners<[{ tabId: number; host: string; check: string }]>;
  /** The host has taken more requests into its log. */
  onLogged: Listeners;
  /** A save says here which requests are its own. */
  logGroups: Pick<RequestGroups, 'beginSave' | 'saveUses'>;

  ownerOf(tabId: number): Owner;
  agentTabs(): number[];
  /** The rule of the listed or recorded archive that covers the host, if there is one. */
  ruleAt(host: string): SiteRule | undefined;
  rulebook(): Rulebook;
  /** Whether one of the agent's extensions is installed and switched on. */
  agentInstalled(): Promise<boolean>;
  /** The human's Stop. Ends when it holds in this browser, which needs no host. */
  stop(): Promise<void>;
  resume(): Promise<void>;
  takeOver(tabId: number): Promise<void>;
  handBack(tabId: number): Promise<void>;

  /**
   * Opens the address in that tab of the agent's, or else in a new one behind the others. Returns the tab
   * once the archive's page has committed, after any wait. Throws the refusal, or why it was cancelled.
   */
  open(url: string, tabId: number | undefined, cancelled: AbortSignal): Promise<number>;
  /** Closes a tab of the agent's, so that none of its requests leaves with it. */
  close(tabId: number): Promise<void>;
  /** Waits for the slot of a turn to another image, which the caller then makes at once. Throws the refusal. */
  turn(tabId: number): Promise<void>;
  /** Waits until we may ask for this tile. Call what it gives when the tile is answered. Throws the refusal. */
  tileSlot(tabId: number, url: string): Promise<() => void>;
  /**
   * Why nothing may be done in the tab just now: a Stop, a refusal or holding page, a rest, a check for a
   * human, or content that waits for its turn or was refused it.
   */
  refusalIn(tabId: number): Failure | undefined;
  /** The same for the agent, who is about to use the tab. Of refused content it is told only once. */
  agentActsIn(tabId: number): Failure | undefined;
  /** Why a tool that names no tab may not run. */
  refusalOfUnnamed(): Promise<Failure | undefined>;
  /** Why a save may not open this address just now, although none of the agent's tabs shows it. */
  refusalOfSave(url: string): Failure | undefined;
}
