import { step, tell, USE_CLAUDE } from '../../policy/advice.ts';
import type { Advice } from '../../policy/advice.ts';
import { wordedHere } from '../platform/our-name.ts';
import { StromError } from '../../protocol/errors.ts';
import { hasAgentExtension } from '../install/agent-extension.ts';
import type { Client } from '../install/claude-client.ts';
import type { Installation } from '../install/installation.ts';
import { browserLack, otherBrowsersOf } from '../install/login-check.ts';
import { thisInstallation } from '../install/installation.ts';
import type { Caller } from '../research/caller.ts';
import { formatId } from '../research/ids.ts';
import type { Research } from '../research/research.ts';
import { getUnfinishedTask, listTasks } from '../research/tasks.ts';
import type { Task } from '../research/tasks.ts';
import { untilStopped } from '../research/until-stopped.ts';
import { waitOf } from '../research/waits.ts';
import { takeInbox } from '../scans/intake/inbox.ts';
import { readSetting } from '../store/settings.ts';
import { isStopped } from '../store/stop.ts';
import { guardedClaude, refuseAgents, toolArgs } from './agent-launch.ts';
import { inAgentSession } from './agent-session.ts';
import { planOf } from './plan.ts';
import type { Planning, TaskPlan } from './plan.ts';
import { reportOf } from './report.ts';
import type { RunReport } from './report.ts';
import { lockRun } from './run-lock.ts';
import { publishRun } from './run-state.ts';
import { workThroughTasks } from './task-loop.ts';
import type { LoopOrder } from './task-loop.ts';
import { taskPrompt } from './task-prompt.ts';
import { runSession } from './unattended-session.ts';

export interface RunWishes {
  only: number | undefined;
  tasks: number;
  minutes: number;
  stay: boolean;
  model: string | undefined;
}

const NEEDS_BROWSER = tell`Its scans come through the browser, which this login lacks. To save them by hand instead: ${step('allow.archive', { way: 'manual' }, { host: '<host>' })}`;

export async function planningOf(caller: Caller): Promise<Planning> {
  const [research, requester] = [caller.research(), caller.requester()];
  if (readSetting(caller.machine, 'agent.kind') !== 'claude')
    throw new StromError(
      'other-agent',
      'Only Claude Code can work unattended.',
      tell`To switch, run: ${USE_CLAUDE}`,
    );
  return { requester, research, hasChrome: await hasAgentExtension(requester) };
}

/** Why no session can have a browser, where the login says so. */
export function noBrowserIn({ system }: Installation, { machine, dir }: Research): Advice | null {
  const lack = browserLack(system, machine, dir);
  return lack ? tell`${lack.message} ${lack.hint}` : null;
}

/** The open tasks within the limit, then those that wait for images, which a permission may return. */
export function plansOf(planning: Planning, { only, tasks }: RunWishes): TaskPlan[] {
  const { research } = planning;
  const all = only === undefined ? listTasks(research) : [getUnfinishedTask(research, only)];
  const waitsForImages = (task: Task): boolean => waitOf(research, task.id)?.kind === 'images';
  const due = [...all.filter(({ state }) => state === 'open').slice(0, tasks), ...all.filter(waitsForImages)];
  return due.map((task) => planOf(planning, task));
}

function sessionsOf(
  installation: Installation,
  research: Research,
  { program, args }: Client,
): LoopOrder['work'] {
  const otherBrowsers = otherBrowsersOf(research.machine);
  return (plan, withBrowser, stop) =>
    inAgentSession(installation, research, withBrowser, ({ id, env }) => {
      const tools = toolArgs(withBrowser ? plan.chromeHosts : undefined, { otherBrowsers, unattended: true });
      return runSession({
        client: { program, args: [...args, ...tools, `--session-id=${id}`] },
        env: { ...env, STROM_NONINTERACTIVE: '1', STROM_TASK: formatId('T', plan.task.id) },
        cwd: research.dir,
        prompt: taskPrompt(plan, withBrowser),
        stop,
        withBrowser,
        otherBrowsers,
      });
    });
}

function refuseWhileStopped({ machine }: Caller): void {
  if (isStopped(machine.home))
    throw new StromError(
      'stopped',
      'The agent is stopped, so no run starts.',
      tell`To let it work again: ${step('resume')}`,
    );
}

export interface Run {
  planning: Planning;
  noBrowser: Advice | null;
  /** Works until no task is left, the time is up, the agent is stopped or the caller's signal is given. Its progress is news of each task. */
  work(caller: Caller): Promise<RunReport>;
}

/** Checks all that a run needs, takes in the inbox, and holds the research's lock while `use` has the run. */
export async function withRun<Result>(
  caller: Caller,
  wishes: RunWishes,
  use: (run: Run) => Promise<Result>,
): Promise<Result> {
  refuseAgents(caller.env);
  refuseWhileStopped(caller);
  const planning = await planningOf(caller);
  const { research } = planning;
  if (wishes.only !== undefined) getUnfinishedTask(research, wishes.only);
  const installation = thisInstallation(caller.env);
  const { program, args } = guardedClaude(installation, research.dir);
  const model = wishes.model === undefined ? [] : [`--model=${wishes.model}`];

  const unlock = lockRun(research);
  try {
    const started = research.time();
    const takenFirst = (await takeInbox(research)).taken.length;
    const noBrowser = noBrowserIn(installation, research);

    async function work({ signal, progress }: Caller, stop: AbortSignal | undefined): Promise<RunReport> {
      const ms = wishes.minutes * 60_000;
      const ending = new AbortController();
      const timer = setTimeout(() => ending.abort('time-limit'), ms);
      stop?.addEventListener('abort', () => ending.abort('stopped'));
      const shown = publishRun(research);
      const outcome = await workThroughTasks({
        ...planning,
        only: wishes.only,
        maxTasks: wishes.tasks,
        stay: wishes.stay,
        endsAt: research.machine.wall() + ms,
        stop: AbortSignal.any([ending.signal, shown.ended, ...(signal ? [signal] : [])]),
        tell(line) {
          const text = wordedHere(line, caller.env);
          shown.tell(text);
          progress(text);
        },
        noBrowser: noBrowser === null ? undefined : { code: 'no-browser-tools', reason: NEEDS_BROWSER },
        work: sessionsOf(installation, research, { program, args: [...args, ...model] }),
      })
        .catch((error: unknown) => {
          shown.close('interrupted');
          throw error;
        })
        .finally(() => clearTimeout(timer));
      shown.close(outcome.ending);
      return reportOf(
        research,
        { ...outcome, imagesTaken: takenFirst + outcome.imagesTaken },
        started,
        noBrowser,
      );
    }
    return await use({
      planning,
      noBrowser,
      work(runner) {
        // The human may have been asked for permissions since, for as long as they liked.
        refuseWhileStopped(runner);
        return untilStopped(runner, ({ stop }) => work(runner, stop));
      },
    });
  } finally {
    unlock();
  }
}
