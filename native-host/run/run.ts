import { join } from 'node:path';
import { StromError } from '../../protocol/errors.ts';
import type { Context } from '../cli/context.ts';
import { plainText, print } from '../cli/output.ts';
import type { Output } from '../cli/output.ts';
import { hasAgentExtension } from '../doctor/agent-extension.ts';
import { takeInbox } from '../intake/inbox.ts';
import { formatId } from '../research/ids.ts';
import { getUnfinishedTask, listTasks } from '../research/tasks.ts';
import type { Task } from '../research/tasks.ts';
import { waitOf } from '../research/waits.ts';
import { replaceFile } from '../setup/replace-file.ts';
import { thisInstallation } from '../setup/this-installation.ts';
import { readSetting } from '../store/settings.ts';
import { guardedClaude, refuseAgents, sessionEnvironment, toolArgs } from './agent-launch.ts';
import { workNight } from './night.ts';
import type { Night, NightOrder } from './night.ts';
import { needsBrowser, planOf, wayLines } from './plan.ts';
import type { Planning, TaskPlan } from './plan.ts';
import { reportLines, reportOf } from './report.ts';
import { lockRun } from './run-lock.ts';
import { runSession } from './session.ts';
import { taskPrompt } from './task-prompt.ts';

export interface RunWishes {
  only: number | undefined;
  tasks: number;
  minutes: number;
  stay: boolean;
  ask: boolean;
  model: string | undefined;
}

const LOCKED_SCREEN =
  'A locked or sleeping screen paints nothing, and then no scan can be saved. Leave the screen on and the browser window uncovered.';

const say = (...lines: string[]): void => print({ json: null, lines }, false);

async function planningOf(context: Context): Promise<Planning> {
  const [research, scene] = [context.research(), context.scene()];
  if (readSetting(context.machine, 'agent.kind') !== 'claude')
    throw new StromError(
      'other-agent',
      'Only Claude Code can work unattended.',
      'To switch, run: strom agents use claude',
    );
  return { scene, research, hasChrome: await hasAgentExtension(scene) };
}

/** The open tasks within the limit, then those that wait for images, which a permission may return. */
function plansOf(planning: Planning, { only, tasks }: RunWishes): TaskPlan[] {
  const { research } = planning;
  const all = only === undefined ? listTasks(research) : [getUnfinishedTask(research, only)];
  const waitsForImages = (task: Task): boolean => waitOf(research, task.id)?.kind === 'images';
  const due = [...all.filter(({ state }) => state === 'open').slice(0, tasks), ...all.filter(waitsForImages)];
  return due.map((task) => planOf(planning, task));
}

function planLines(plans: TaskPlan[]): string[] {
  return plans.flatMap((plan) => [
    `${formatId('T', plan.task.id)} ${plan.task.what}${plan.task.state === 'waiting' ? ' (waits for images)' : ''}`,
    ...wayLines(plan).map((line) => `      ${line}`),
  ]);
}

export async function showPlan(context: Context, wishes: RunWishes): Promise<Output> {
  const plans = plansOf(await planningOf(context), wishes);
  const tasks = plans.map(({ task, sites, chromeHosts }) => ({
    id: formatId('T', task.id),
    what: task.what,
    state: task.state,
    sites: sites.map(({ standing, way }) => ({ host: standing.host, way })),
    chrome: chromeHosts,
  }));
  const lines = plans.length === 0 ? ['No task is open.'] : planLines(plans);
  return { json: { tasks }, lines: [...lines, ...(plans.some(needsBrowser) ? ['', LOCKED_SCREEN] : [])] };
}

async function meetHuman(context: Context, planning: Planning, wishes: RunWishes): Promise<void> {
  const plans = plansOf(planning, wishes);
  if (plans.length === 0) return;
  say(...planLines(plans), '');
  if (wishes.ask) await (await import('./evening.ts')).askForTheNight(context, plans, planning.hasChrome);
  context.progress('');
  if (plansOf(planning, wishes).some(needsBrowser)) say(LOCKED_SCREEN);
  say(
    `Working on at most ${wishes.tasks} tasks for at most ${wishes.minutes} minutes. Ctrl+C stops and reports.`,
    '',
  );
}

async function untilStopped(minutes: number, order: Omit<NightOrder, 'stop'>): Promise<Night> {
  const stop = new AbortController();
  const interrupt = (): void => stop.abort('interrupted');
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const timer = setTimeout(() => stop.abort('time-limit'), minutes * 60_000);
  for (const signal of signals) process.on(signal, interrupt);
  try {
    return await workNight({ ...order, stop: stop.signal });
  } finally {
    clearTimeout(timer);
    for (const signal of signals) process.off(signal, interrupt);
  }
}

export async function runUnattended(context: Context, wishes: RunWishes): Promise<Output> {
  refuseAgents(context.env);
  const planning = await planningOf(context);
  const { research } = planning;
  if (wishes.only !== undefined) getUnfinishedTask(research, wishes.only);
  const installation = thisInstallation(context.env);
  const { program, args } = guardedClaude(installation, research.dir);
  const model = wishes.model === undefined ? [] : [`--model=${wishes.model}`];

  const unlock = lockRun(research);
  try {
    const started = research.time();
    const takenFirst = (await takeInbox(research)).taken.length;
    if (context.presence === 'human' && !context.json) await meetHuman(context, planning, wishes);
    const night = await untilStopped(wishes.minutes, {
      ...planning,
      only: wishes.only,
      maxTasks: wishes.tasks,
      stay: wishes.stay,
      tell: context.json ? () => undefined : say,
      work: (plan, withChrome, stop) =>
        runSession({
          client: {
            program,
            args: [...args, ...model, ...toolArgs(withChrome ? plan.chromeHosts : undefined, true)],
          },
          env: {
            ...sessionEnvironment(installation),
            STROM_NONINTERACTIVE: '1',
            STROM_TASK: formatId('T', plan.task.id),
          },
          cwd: research.dir,
          prompt: taskPrompt(plan, withChrome),
          stop,
        }),
    });

    const report = reportOf(research, { ...night, imagesTaken: takenFirst + night.imagesTaken }, started);
    const lines = reportLines(report);
    const path =
      night.attempts.size === 0 ? null : join(research.dir, 'runs', `${started.replaceAll(':', '-')}.txt`);
    if (path !== null) replaceFile(path, `${lines.map(plainText).join('\n')}\n`);
    return {
      json: { ...report, path },
      lines: path === null ? lines : ['', ...lines, '', `This report is kept in ${path}`],
      exitCode: report.ending === 'agent-failed' ? 1 : 0,
    };
  } finally {
    unlock();
  }
}
