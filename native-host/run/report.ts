import type { Advice } from '../../policy/advice.ts';
import { findJson } from '../research/find-view.ts';
import type { FindJson } from '../research/find-view.ts';
import { listFinds } from '../research/finds.ts';
import { formatId } from '../research/ids.ts';
import type { Research } from '../research/research.ts';
import { listSearches, searchJson } from '../research/searches.ts';
import type { SearchJson } from '../research/searches.ts';
import { taskJson } from '../research/task-view.ts';
import type { TaskJson } from '../research/task-view.ts';
import { listTasks } from '../research/tasks.ts';
import type { Ending, RunOutcome } from './task-loop.ts';
import type { Denial } from './transcript.ts';

export interface RunReport {
  started: string;
  ended: string;
  ending: Ending;
  /** With the ending `rate-limit`: when the account may work again. */
  resetsAt: string | null;
  /** Why its sessions had no browser, where the login says so. */
  noBrowser: Advice | null;
  imagesTaken: number;
  /** Whether it came to any task. */
  triedAny: boolean;
  /** The tasks that were finished, with their results. */
  done: TaskJson[];
  /** The entries that it recorded, for the human to check. */
  finds: FindJson[];
  found: SearchJson[];
  /** The searches that found nothing, or could not tell. */
  searched: SearchJson[];
  stopped: { id: string; what: string; code: string; reason: Advice }[];
  /** The tool calls that did not run, each with how often it was tried. */
  denied: (Denial & { task: string; times: number })[];
  waiting: TaskJson[];
  /** Open tasks that the run did not come to. */
  open: string[];
}

function deniedIn({ attempts }: RunOutcome): RunReport['denied'] {
  const distinct = new Map<string, RunReport['denied'][number]>();
  for (const [task, { denials }] of attempts) {
    for (const denial of denials) {
      const key = JSON.stringify([task, denial]);
      distinct.set(key, { task: formatId('T', task), ...denial, times: (distinct.get(key)?.times ?? 0) + 1 });
    }
  }
  return [...distinct.values()];
}

export function reportOf(
  research: Research,
  outcome: RunOutcome,
  started: string,
  noBrowser: Advice | null,
): RunReport {
  const tasks = listTasks(research);
  const searches = listSearches(research)
    .filter(({ time }) => time >= started)
    .map((search) => searchJson(research, search));
  const isFind = ({ result }: SearchJson): boolean => result === 'found' || result === 'partial';
  const stopped = tasks.flatMap(({ id, what }) => {
    const why = outcome.attempts.get(id)?.stopped;
    return why ? [{ id: formatId('T', id), what, ...why }] : [];
  });
  return {
    started,
    ended: research.time(),
    ending: outcome.ending,
    resetsAt: outcome.resetsAt === undefined ? null : new Date(outcome.resetsAt).toISOString(),
    noBrowser,
    imagesTaken: outcome.imagesTaken,
    triedAny: outcome.attempts.size > 0,
    done: tasks
      .filter(({ id, state }) => state === 'done' && outcome.attempts.has(id))
      .map((task) => taskJson(research, task)),
    finds: listFinds(research)
      .filter(({ time }) => time >= started)
      .map((find) => findJson(research, find)),
    found: searches.filter(isFind),
    searched: searches.filter((search) => !isFind(search)),
    stopped,
    denied: deniedIn(outcome),
    waiting: tasks.filter(({ state }) => state === 'waiting').map((task) => taskJson(research, task)),
    open: tasks
      .filter((task) => task.state === 'open' && !outcome.attempts.get(task.id)?.stopped)
      .map(({ id }) => formatId('T', id)),
  };
}
