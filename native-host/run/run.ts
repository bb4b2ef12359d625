import { join } from 'node:path';
import { StromError } from '../../protocol/errors.ts';
import type { Context } from '../entries/cli/context.ts';
import { plainText, print } from '../entries/cli/output.ts';
import type { Output } from '../entries/cli/output.ts';
import { hasAgentExtension } from '../install/agent-extension.ts';
import { browserLack, otherBrowsersOf } from '../install/login-check.ts';
import { takeInbox } from '../scans/intake/inbox.ts';
import { formatId } from '../research/ids.ts';
import { getUnfinishedTask, listTasks } from '../research/tasks.ts';
import type { Task } from '../research/tasks.ts';
import type { Research } from '../research/research.ts';
import { waitOf } from '../research/waits.ts';
import type { Client } from '../install/claude-client.ts';
import type { Installation } from '../install/installation.ts';
import { replaceFile } from '../platform/replace-file.ts';
import { thisInstallation } from '../install/this-installation.ts';
import { readSetting } from '../store/settings.ts';
import { guardedClaude, refuseAgents, toolArgs } from './agent-launch.ts';
import { inAgentSession } from './agent-session.ts';
import { workNight } from './night.ts';
import type { Ending, Night, NightOrder } from './night.ts';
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

const STAY_AWAKE =
  'Keep the computer awake and Chrome open. Its windows may be covered or minimised; a locked screen may stop the saves.';

const NEEDS_BROWSER =
  'Its scans come through the browser, which this login lacks. To save them by hand instead: strom allow archive <host> --way manual';

const EXIT_CODES: Partial<Record<Ending, number>> = { 'agent-failed': 1, 'rate-limit': 7 };

const say = (...lines: string[]): void => print({ json: null, lines }, false);

async function planningOf(context: Context): Promise<Planning> {
  const [research, requester] = [context.research(), context.requester()];
  if (readSetting(context.machine, 'agent.kind') !== 'claude')
    throw new StromError(
      'other-agent',
      'Only Claude Code can work unattended.',
      'To switch, run: strom agents use claude',
    );
  return { requester, research, hasChrome: await hasAgentExtension(requester) };
}

function noBrowserIn({ system }: Installation, { machine, dir }: Research): string | null {
  const lack = browserLack(system, machine, dir);
  return lack ? `${lack.message} ${lack.hint}` : null;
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
  const planning = await planningOf(context);
  const plans = plansOf(planning, wishes);
  const noBrowser = noBrowserIn(thisInstallation(context.env), planning.research);
  const tasks = plans.map(({ task, sites, chromeHosts }) => ({
    id: formatId('T', task.id),
    what: task.what,
    state: task.state,
    sites: sites.map(({ profile, way }) => ({ host: profile.host, way })),
    chrome: chromeHosts,
  }));
  const lines = plans.length === 0 ? ['No task is open.'] : planLines(plans);
  const remark = noBrowser ?? (plans.some(needsBrowser) ? STAY_AWAKE : null);
  return { json: { tasks, noBrowser }, lines: [...lines, ...(remark === null ? [] : ['', remark])] };
}

async function meetHuman(
  context: Context,
  planning: Planning,
  wishes: RunWishes,
  canBrowse: boolean,
): Promise<void> {
  const plans = plansOf(planning, wishes);
  if (plans.length === 0) return;
  say(...planLines(plans), '');
  if (wishes.ask)
    await (await import('./evening.ts')).askForTheNight(context, plans, planning.hasChrome && canBrowse);
  context.progress('');
  if (canBrowse && plansOf(planning, wishes).some(needsBrowser)) say(STAY_AWAKE);
  say(
    `Working on at most ${wishes.tasks} tasks for at most ${wishes.minutes} minutes. Ctrl+C stops and reports.`,
    '',
  );
}

async function untilStopped(minutes: number, order: Omit<NightOrder, 'stop' | 'endsAt'>): Promise<Night> {
  const stop = new AbortController();
  const interrupt = (): void => stop.abort('interrupted');
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  const timer = setTimeout(() => stop.abort('time-limit'), minutes * 60_000);
  for (const signal of signals) process.on(signal, interrupt);
  try {
    const endsAt = order.research.machine.wall() + minutes * 60_000;
    return await workNight({ ...order, endsAt, stop: stop.signal });
  } finally {
    clearTimeout(timer);
    for (const signal of signals) process.off(signal, interrupt);
  }
}

function sessionsOf(
  installation: Installation,
  research: Research,
  { program, args }: Client,
): NightOrder['work'] {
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
    const noBrowser = noBrowserIn(installation, research);
    if (noBrowser !== null && !context.json) say(noBrowser, '');
    if (context.presence === 'human' && !context.json)
      await meetHuman(context, planning, wishes, noBrowser === null);
    const night = await untilStopped(wishes.minutes, {
      ...planning,
      only: wishes.only,
      maxTasks: wishes.tasks,
      stay: wishes.stay,
      tell: context.json ? () => undefined : say,
      noBrowser: noBrowser === null ? undefined : { code: 'no-browser-tools', reason: NEEDS_BROWSER },
      work: sessionsOf(installation, research, { program, args: [...args, ...model] }),
    });

    const imagesTaken = takenFirst + night.imagesTaken;
    const report = reportOf(research, { ...night, imagesTaken }, started, noBrowser);
    const lines = reportLines(report);
    const path =
      night.attempts.size === 0 ? null : join(research.dir, 'runs', `${started.replaceAll(':', '-')}.txt`);
    if (path !== null) replaceFile(path, `${lines.map(plainText).join('\n')}\n`);
    return {
      json: { ...report, path },
      lines: path === null ? lines : ['', ...lines, '', `This report is kept in ${path}`],
      exitCode: EXIT_CODES[report.ending] ?? 0,
    };
  } finally {
    unlock();
  }
}
