import type { Input } from '../../../policy/turn-taking.ts';

/** The world of our script in the agent's pages. The pages' own scripts cannot see into it. */
export const WORLD = 'strom-guard';
/** The function by which that script reports to the worker. */
export const REPORT = 'stromGuardReport';
/** The function by which the worker gives it orders. */
export const ORDER = 'stromGuardOrder';
/**
 * The event by which the page's own world asks whether the page is judged. It is sent to `performance`,
 * which both worlds share and which keeps its listeners through `document.open()`.
 */
export const JUDGED_EVENT = 'strom-guard-judged';
/** By this one it asks whether the tab is still the agent's. */
export const WATCHED_EVENT = 'strom-guard-watched';
/** By this one, whether the address in its `detail` is to open in this tab and not in a new one. */
export const NEW_TAB_EVENT = 'strom-guard-new-tab';
/** The event by which that world hears, in the same way, that its page is to hear nothing of its end. */
export const SILENCE_EVENT = 'strom-guard-silence';
/** The event that it sends to a form which a script is about to submit. */
export const SUBMIT_EVENT = 'strom-guard-submit';

/** A blank page by way of which a tab goes to another. */
export const WAITING_BLANK = 'about:blank#waiting';

export interface Orders {
  /** The page is an archive's, or open in a research. */
  judged: boolean;
  /** The scopes of the sites that are judged, unless all are. */
  judgedSites?: string[] | undefined;
  frozen: boolean;
  /** Why the page does not show what the agent has asked of it. */
  notice?: string | undefined;
  /** The human has taken the tab over. */
  dismissed?: true;
  /** The page around this frame has ended. */
  ended?: true;
}

export type Report =
  | { kind: 'hello' | 'upload' | 'closing' }
  | { kind: 'input'; input: Input }
  | { kind: 'swap'; url: string }
  | { kind: 'check'; name: string };
