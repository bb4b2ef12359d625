import type { Held } from '../../../policy/browser-rules.ts';
import type { RulesAt } from '../../../policy/page-request.ts';
import type { Failure } from '../../../protocol/errors.ts';
import type { AnswerSeen, Passage } from '../../../protocol/guard.ts';
import type { PageRequest, TabState } from './state.ts';

/** The site's answer to a request. Without a status, there was none. */
export type PageAnswer = Pick<AnswerSeen, 'status' | 'retryAfter' | 'humanCheck' | 'reservation'> & {
  isImage: boolean;
};

/** What can happen to a tab of the agent's. */
export interface Events {
  /** The tab has changed or is needed, so it is worth trying to watch it. */
  prompted: object;
  'worker-started': object;
  'rules-changed': object;
  released: object;

  'attach-ended': { attached: boolean; url: string };
  detached: { byChrome: boolean };
  'navigation-changed': { ended: boolean };
  'look-due': object;
  looked: { attachment: number; url: string; isLeaving: boolean; isLoading: boolean };

  /** `turnSlot` is that of a viewer's turn which this page may be. */
  asked: { request: PageRequest; turnSlot?: number | undefined };
  judged: { request: PageRequest; turnSlot?: number | undefined; passage: Passage };
  answered: { request: PageRequest; answer: PageAnswer };
  'image-judged': { request: PageRequest; refusal?: Failure | undefined };
  failed: { id: string; cancelled: boolean };

  committed: {
    id: string;
    url: string;
    fragment: string;
    unreachable: boolean;
    restored: boolean;
    at: number;
  };
  /** The page itself asks for another, by a script or a refresh. */
  'page-leaves': { by: 'script' | 'refresh'; at: number };
  'dialog-opened': object;
  'page-due': { page: number };
  'page-judged': { page: number; refusal?: Failure | undefined; retryInMs?: number | undefined };
}

/** A document has committed in a tab. */
export interface Commit {
  /** With its fragment, like each address that redirected to it. */
  url: string;
  via: string[];
  request: string;
  /** The page before sent the tab here by itself. */
  forwarded: boolean;
  /** It came by a request that we saw. A page from the browser's memory does not, nor does its error page. */
  isFetched: boolean;
}

/** What is to be done about it. The first four answer the paused request of the event. */
export interface Effects {
  'let-go': { request: PageRequest };
  block: { request: PageRequest };
  redirect: { request: PageRequest; url: string };
  'show-notice': { request: PageRequest; notice: Failure; waits: boolean };

  attach: object;
  detach: object;
  look: { attachment: number };
  'set-timer': { ms: number; event: Event };
  reload: object;
  open: { url: string };
  'accept-dialog': object;
  'replace-holding-page': { url: string; notice: Failure };

  /** Where the host does not answer, the page goes only if it is not `judged`. */
  'judge-request': Events['asked'] & { continues: string | undefined; judged: boolean };
  'judge-image': { request: PageRequest };
  /** Where the host does not answer, a page that is `closed` by the last rules is refused, and a `rest` goes on. */
  'judge-page': { page: number; url: string; isImage: boolean; closed: boolean; rest: Failure | undefined };
  'report-answer': { answer: AnswerSeen };
  'report-blocked': { url: string; code: string };
  'give-up-slot': object;

  'tell-commit': { commit: Commit };
  /** The tab shows another page, or its page has begun or ended a rest. */
  'tell-page': object;
}

type OneOf<Kinds> = { [Kind in keyof Kinds]: { kind: Kind } & Kinds[Kind] }[keyof Kinds];
export type Event = OneOf<Events>;
export type Effect = OneOf<Effects>;

/** What the last rulebook says. */
export interface Rules {
  at: RulesAt;
  stopped: boolean;
  judges(host: string | undefined): boolean;
  atGate(url: string): Held | undefined;
}

/** One step in the making: its handler changes this copy of the state, and adds the effects. */
export interface Step {
  tab: TabState;
  rules: Rules;
  effects: Effect[];
}

export type Handlers = { [Kind in keyof Events]: (step: Step, event: Events[Kind]) => void };
