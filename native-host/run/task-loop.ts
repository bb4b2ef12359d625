import { setTimeout as sleep } from 'node:timers/promises';
import { step, tell, worded } from '../../policy/advice.ts';
import type { Advice } from '../../policy/advice.ts';
import { excerpt } from '../../policy/words.ts';
import type { ENDINGS } from '../../protocol/run-state.ts';
import { browserStatuses } from '../net/browser-status.ts';
import { formatId } from '../research/ids.ts';
import type { Research } from '../research/research.ts';
import { hasUnreadImages } from '../research/task-view.ts';
import { addNote, getTask, isOver, listTasks } from '../research/tasks.ts';
import type { Task } from '../research/tasks.ts';
import { takeInbox } from '../scans/intake/inbox.ts';
import { clockTime, retryTime } from './account-limit.ts';
import { needsBrowser, planOf } from './plan.ts';
import type { Planning, TaskPlan } from './plan.ts';
import { settleTask } from './settle-task.ts';
import { reasonOf } from './temporary-refusals.ts';
import type { TemporaryRefusal } from './temporary-refusals.ts';
import type { Denial } from './transcript.ts';
import type { SessionEnd } from './unattended-session.ts';

/** A task that keeps coming back must not use up the whole run. */
const MOST_SESSIONS_PER_TASK = 3;
const LOOK_AGAIN_MS = 2000;

export type Ending = (typeof ENDINGS)[number];

const NAMED_ENDINGS: Ending[] = ['time-limit', 'stopped'];

/** Why a task was left unfinished. */
interface StopReason {
  code: TemporaryRefusal | Ending | 'no-browser-tools' | 'unfinished';
  reason: Advice;
}

export interface LoopOrder extends Planning {
  /** Only this task. */
  only: number | undefined;
  maxTasks: number;
  /** With no open task left, stay for those that wait. */
  stay: boolean;
  /** Why no session can have a browser, where that is known beforehand. */
  noBrowser: StopReason | undefined;
  /** When the time is up, in ms by the calendar. */
  endsAt: number;
  /** With the reason `time-limit` the time is up, and with `stopped` the human has stopped the agent. Any other interrupts. */
  stop: AbortSignal;
  work(plan: TaskPlan, withChrome: boolean, stop: AbortSignal): Promise<SessionEnd>;
  tell(line: Advice): void;
}

export interface Attempt {
  sessions: number;
  stopped?: StopReason;
  denials: Denial[];
}

export interface RunOutcome {
  ending: Ending;
  attempts: Map<number, Attempt>;
  imagesTaken: number;
  /** With the ending `rate-limit`: when the account may work again. */
  resetsAt?: number;
}

const NO_TOOLS: StopReason = {
  code: 'no-browser-tools',
  reason: tell`Claude Code started without browser tools. See: ${step('doctor')}`,
};

const refused = (code: TemporaryRefusal): StopReason => ({ code, reason: reasonOf(code) });

function lastWaitOf({ db }: Research, task: number): number | null | undefined {
  return db.get<{ id: number | null }>('SELECT max(id) AS id FROM waits WHERE task = ?', task)?.id;
}

/** What ended the session before the agent did. */
function cutBy(end: SessionEnd, stop: AbortSignal): StopReason | undefined {
  if (stop.reason === 'time-limit') return { code: 'time-limit', reason: 'The time was up.' };
  if (stop.reason === 'stopped') return refused('stopped');
  if (stop.aborted) return { code: 'interrupted', reason: 'The run was interrupted.' };
  if (end.limitedUntil !== undefined)
    return {
      code: 'rate-limit',
      reason: `Your Claude plan is at its limit until ${clockTime(end.limitedUntil)}.`,
    };
  if (end.failure === undefined) return undefined;
  return { code: 'agent-failed', reason: `Claude Code failed: ${end.failure}` };
}

/** Works through the open tasks, one session each, and takes in images between them. */
export async function workThroughTasks(order: LoopOrder): Promise<RunOutcome> {
  const { research, stop } = order;
  const { machine } = research;
  const outcome: RunOutcome = { ending: 'no-tasks', attempts: new Map(), imagesTaken: 0 };
  const worked = new Set<number>();
  let { noBrowser } = order;
  let limitsInARow = 0;
  let pausedUntil = 0;

  const isWithinLimit = (task: Task): boolean => worked.size < order.maxTasks || worked.has(task.id);
  const isDue = (task: Task): boolean => {
    const attempt = outcome.attempts.get(task.id);
    const spent =
      attempt !== undefined && (attempt.stopped !== undefined || attempt.sessions >= MOST_SESSIONS_PER_TASK);
    return (order.only ?? task.id) === task.id && !spent;
  };

  /** Whether the session is to be made anew, as it failed over something that the run gets round. */
  function mayRepeat({ lackedBrowser, limitedUntil }: SessionEnd): boolean {
    limitsInARow = limitedUntil === undefined ? 0 : limitsInARow + 1;
    if (lackedBrowser) noBrowser = NO_TOOLS;
    if (limitedUntil === undefined) return lackedBrowser;
    pausedUntil = retryTime(limitedUntil, machine.wall(), limitsInARow);
    if (pausedUntil >= order.endsAt) {
      Object.assign(outcome, { ending: 'rate-limit', resetsAt: limitedUntil });
      return false;
    }
    order.tell(`Your Claude plan is at its limit. Waiting until ${clockTime(pausedUntil)}.`);
    return true;
  }

  async function giveSession(plan: TaskPlan, attempt: Attempt): Promise<void> {
    const { id, what } = plan.task;
    order.tell(`${formatId('T', id)} ${excerpt(what, 80)}`);
    const waitBefore = lastWaitOf(research, id);
    const lacking = needsBrowser(plan) ? noBrowser : undefined;
    worked.add(id);
    const end = await order.work(plan, plan.chromeHosts.length > 0 && !noBrowser, stop);
    attempt.denials.push(...end.denials);
    if (end.browserFailure) noBrowser ??= refused(end.browserFailure);

    const cut = cutBy(end, stop);
    // Without its browser, whatever the agent was refused is explained by that.
    const obstacle = lacking ? undefined : end.obstacle;
    const reopened = settleTask(order, id, obstacle, end.lackedBrowser || Boolean(cut ?? lacking));
    const repeats = mayRepeat(end);
    const state = isOver(research, id) ? 'done' : getTask(research, id).state;
    if (repeats && state === 'open') return;

    attempt.sessions += 1;
    const temporary = obstacle?.kind === 'temporary' && (reopened || !obstacle.overcome);
    const refusal = lacking ?? (temporary ? refused(obstacle.refusal) : undefined);
    // Images that came while the session was ending have returned the task unread.
    const returned =
      !reopened && lastWaitOf(research, id) !== waitBefore && attempt.sessions < MOST_SESSIONS_PER_TASK;
    const leftOpen = state === 'open' && (refusal !== undefined || !returned);
    if (leftOpen || (cut && !repeats && state !== 'done')) {
      const reason = `The agent left it open. ${excerpt(end.lastWords, 600)}`.trim();
      attempt.stopped = cut ?? refusal ?? { code: 'unfinished', reason };
      addNote(research, id, 'strom', `An unattended run stopped here. ${worded(attempt.stopped.reason)}`);
    }
    if (cut?.code === 'agent-failed') outcome.ending = 'agent-failed';
    order.tell(
      tell`${formatId('T', id)} ${attempt.stopped ? tell`stopped. ${attempt.stopped.reason}` : `is ${state}.`}`,
    );
  }

  async function take(task: Task): Promise<void> {
    const plan = planOf(order, task);
    const attempt = outcome.attempts.get(task.id) ?? { sessions: 0, denials: [] };
    outcome.attempts.set(task.id, attempt);
    // Without our extension, Chrome would be guarded by the hook alone, and nothing could be saved.
    if (!noBrowser && plan.chromeHosts.length > 0 && !(await browserStatuses(machine)).some(Boolean))
      noBrowser = refused('not-connected');
    if (!noBrowser || !needsBrowser(plan) || hasUnreadImages(research, task.id))
      return giveSession(plan, attempt);
    attempt.stopped = noBrowser;
    order.tell(tell`${formatId('T', task.id)} stays open. ${noBrowser.reason}`);
  }

  for (let staying = false; ;) {
    outcome.imagesTaken += (await takeInbox(research)).taken.length;
    if (stop.aborted)
      return { ...outcome, ending: NAMED_ENDINGS.find((each) => each === stop.reason) ?? 'interrupted' };
    if (outcome.ending === 'agent-failed' || outcome.ending === 'rate-limit') return outcome;

    const due = listTasks(research).filter(isDue);
    const open = due.filter((task) => task.state === 'open');
    const next = open.find(isWithinLimit);
    const stays = !next && order.stay && due.some((task) => task.state === 'waiting' && isWithinLimit(task));
    if (stays && !staying) order.tell('No task is open. Staying for those that wait.');
    staying = stays;
    // By the calendar, which goes on while the computer sleeps.
    const pauseMs = stays ? LOOK_AGAIN_MS : Math.min(pausedUntil - machine.wall(), LOOK_AGAIN_MS);
    if (!next && !stays) return { ...outcome, ending: open.length > 0 ? 'task-limit' : 'no-tasks' };
    if (next && pauseMs <= 0) await take(next);
    else await sleep(pauseMs, undefined, { signal: stop }).catch(() => undefined);
  }
}
