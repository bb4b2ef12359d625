import { setTimeout as sleep } from 'node:timers/promises';
import { excerpt } from '../../policy/words.ts';
import { browserStatuses } from '../doctor/browser-status.ts';
import { takeInbox } from '../intake/inbox.ts';
import { formatId } from '../research/ids.ts';
import type { Research } from '../research/research.ts';
import { addNote, getTask, listTasks } from '../research/tasks.ts';
import type { Task } from '../research/tasks.ts';
import { needsBrowser, planOf } from './plan.ts';
import type { Planning, TaskPlan } from './plan.ts';
import type { SessionEnd } from './session.ts';
import type { BrowserFailure } from './transcript.ts';

/** A task that keeps coming back must not use up the whole night. */
const SESSIONS_A_TASK = 3;
const LOOK_AGAIN_MS = 2000;

export type Ending = 'no-tasks' | 'task-limit' | 'time-limit' | 'interrupted' | 'agent-failed';

export interface NightOrder extends Planning {
  /** Only this task. */
  only: number | undefined;
  maxTasks: number;
  /** With no open task left, stay for those that wait. */
  stay: boolean;
  /** Its reason is the `Ending`. */
  stop: AbortSignal;
  work(plan: TaskPlan, withChrome: boolean, stop: AbortSignal): Promise<SessionEnd>;
  tell(line: string): void;
}

export interface Attempt {
  sessions: number;
  /** Why the task was left open, or parked. */
  stopped?: { code: BrowserFailure | Ending | 'unfinished'; reason: string };
}

export interface Night {
  ending: Ending;
  attempts: Map<number, Attempt>;
  imagesTaken: number;
}

const PARKED: Record<BrowserFailure, string> = {
  'not-painted': 'The browser did not draw the tab. Keep the screen unlocked and its window uncovered.',
  'not-connected': 'The browser is not connected. Start it, and see: strom doctor',
};

function lastWaitOf({ db }: Research, task: number): number | null | undefined {
  return db.get<{ id: number | null }>('SELECT max(id) AS id FROM waits WHERE task = ?', task)?.id;
}

function whyOpen(end: SessionEnd, stop: AbortSignal): NonNullable<Attempt['stopped']> {
  if (stop.reason === 'time-limit') return { code: 'time-limit', reason: 'The time was up.' };
  if (stop.aborted) return { code: 'interrupted', reason: 'The run was interrupted.' };
  if (end.failure !== undefined)
    return { code: 'agent-failed', reason: `Claude Code failed: ${end.failure}` };
  if (end.browserFailure) return { code: end.browserFailure, reason: PARKED[end.browserFailure] };
  return { code: 'unfinished', reason: `The agent left it open. ${excerpt(end.lastWords, 600)}`.trim() };
}

/** Works through the open tasks, one session each, and takes in images between them. */
export async function workNight(order: NightOrder): Promise<Night> {
  const { research, stop } = order;
  const night: Night = { ending: 'no-tasks', attempts: new Map(), imagesTaken: 0 };
  const worked = new Set<number>();
  let browserFailure: BrowserFailure | undefined;

  const isWithinLimit = (task: Task): boolean => worked.size < order.maxTasks || worked.has(task.id);
  const isDue = (task: Task): boolean => {
    const attempt = night.attempts.get(task.id);
    const spent =
      attempt !== undefined && (attempt.stopped !== undefined || attempt.sessions >= SESSIONS_A_TASK);
    return (order.only ?? task.id) === task.id && !spent;
  };

  async function take(task: Task): Promise<void> {
    const id = formatId('T', task.id);
    const plan = planOf(order, task);
    const attempt = night.attempts.get(task.id) ?? { sessions: 0 };
    night.attempts.set(task.id, attempt);
    // Without our extension, Chrome would be guarded by the hook alone, and nothing could be saved.
    if (plan.chromeHosts.length > 0 && !(await browserStatuses(research.machine)).some(Boolean))
      browserFailure ??= 'not-connected';
    if (browserFailure && needsBrowser(plan)) {
      attempt.stopped = { code: browserFailure, reason: PARKED[browserFailure] };
      order.tell(`${id} is parked. ${attempt.stopped.reason}`);
      return;
    }

    order.tell(`${id} ${excerpt(task.what, 80)}`);
    const waitBefore = lastWaitOf(research, task.id);
    worked.add(task.id);
    attempt.sessions += 1;
    const end = await order.work(plan, plan.chromeHosts.length > 0 && !browserFailure, stop);
    browserFailure ??= end.browserFailure;

    const { state } = getTask(research, task.id);
    // Images that came while the session was ending have returned the task unread.
    const returned = lastWaitOf(research, task.id) !== waitBefore && attempt.sessions < SESSIONS_A_TASK;
    const troubled = stop.aborted || end.failure !== undefined || end.browserFailure !== undefined;
    if (state !== 'done' && (troubled || (state === 'open' && !returned))) {
      attempt.stopped = whyOpen(end, stop);
      addNote(research, task.id, 'strom', `An unattended run stopped here. ${attempt.stopped.reason}`);
    }
    if (end.failure !== undefined) night.ending = 'agent-failed';
    order.tell(`${id} ${attempt.stopped ? `stopped. ${attempt.stopped.reason}` : `is ${state}.`}`);
  }

  for (let staying = false; ;) {
    night.imagesTaken += (await takeInbox(research)).taken.length;
    if (stop.aborted) return { ...night, ending: stop.reason as Ending };
    if (night.ending === 'agent-failed') return night;

    const due = listTasks(research).filter(isDue);
    const open = due.filter((task) => task.state === 'open');
    const next = open.find(isWithinLimit);
    const stays = !next && order.stay && due.some((task) => task.state === 'waiting' && isWithinLimit(task));
    if (stays && !staying) order.tell('No task is open. Staying for those that wait.');
    staying = stays;
    if (next) await take(next);
    else if (stays) await sleep(LOOK_AGAIN_MS, undefined, { signal: stop }).catch(() => undefined);
    else return { ...night, ending: open.length > 0 ? 'task-limit' : 'no-tasks' };
  }
}
