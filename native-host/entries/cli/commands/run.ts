import { join } from 'node:path';
import { InvalidArgumentError } from '@commander-js/extra-typings';
import { LONGEST_RUN_MINUTES } from '../../../../protocol/run-state.ts';
import { wordedHere } from '../../../platform/our-name.ts';
import { thisInstallation } from '../../../install/installation.ts';
import { plainText } from '../../../platform/plain-text.ts';
import { replaceFile } from '../../../platform/replace-file.ts';
import type { Caller } from '../../../research/caller.ts';
import { formatId, parseId } from '../../../research/ids.ts';
import { needsBrowser, wayLines } from '../../../run/plan.ts';
import type { TaskPlan } from '../../../run/plan.ts';
import type { RunReport } from '../../../run/report.ts';
import { noBrowserIn, planningOf, plansOf, withRun } from '../../../run/run.ts';
import type { Run, RunWishes } from '../../../run/run.ts';
import type { Ending } from '../../../run/task-loop.ts';
import { parseAmount } from '../../../store/settings.ts';
import type { Output } from '../../output.ts';
import { askBeforeRun } from '../ask-before-run.ts';
import type { CommandList } from '../command-list.ts';
import { limitOption } from '../option-parsers.ts';
import { reportLines } from '../run-report.ts';
import { withStopSignal } from '../stop-signal.ts';
import type { Terminal } from '../terminal.ts';

function minutesOption(text: string): number {
  const minutes = parseAmount(text, 0.01, LONGEST_RUN_MINUTES);
  if (minutes === undefined)
    throw new InvalidArgumentError(`Give minutes, more than 0 and at most ${LONGEST_RUN_MINUTES}.`);
  return minutes;
}

const STAY_AWAKE =
  'Keep the computer awake and Chrome open. Its windows may be covered or minimised; a locked screen may stop the saves.';

const EXIT_CODES: Partial<Record<Ending, number>> = { 'agent-failed': 1, 'rate-limit': 7 };

function planLines(plans: TaskPlan[]): string[] {
  return plans.flatMap((plan) => [
    `${formatId('T', plan.task.id)} ${plan.task.what}${plan.task.state === 'waiting' ? ' (waits for images)' : ''}`,
    ...wayLines(plan).map((line) => `      ${line}`),
  ]);
}

async function showPlan(caller: Caller, wishes: RunWishes): Promise<Output> {
  const planning = await planningOf(caller);
  const plans = plansOf(planning, wishes);
  const noBrowser = noBrowserIn(thisInstallation(caller.env), planning.research);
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

/** Shows the plan and asks for what it lacks, while the human is still there. */
async function meetHuman(
  caller: Caller,
  terminal: Terminal,
  { planning, noBrowser }: Run,
  wishes: RunWishes & { ask: boolean },
): Promise<void> {
  const plans = plansOf(planning, wishes);
  if (plans.length === 0) return;
  const canBrowse = noBrowser === null;
  terminal.say(...planLines(plans), '');
  if (wishes.ask) await askBeforeRun(caller, terminal, plans, planning.hasChrome && canBrowse);
  caller.progress('');
  if (canBrowse && plansOf(planning, wishes).some(needsBrowser)) terminal.say(STAY_AWAKE);
  terminal.say(
    `Working on at most ${wishes.tasks} tasks for at most ${wishes.minutes} minutes. Ctrl+C stops and reports.`,
    '',
  );
}

/** A run that came to no task leaves no file. */
function keepReport(caller: Caller, full: RunReport): Output {
  const { triedAny, ...report } = full;
  const lines = reportLines(full).map((line) => wordedHere(line, caller.env));
  const path = triedAny
    ? join(caller.research().dir, 'runs', `${report.started.replaceAll(':', '-')}.txt`)
    : null;
  if (path !== null) replaceFile(path, `${lines.map(plainText).join('\n')}\n`);
  return {
    json: { ...report, path },
    lines: path === null ? lines : ['', ...lines, '', `This report is kept in ${path}`],
    exitCode: EXIT_CODES[report.ending] ?? 0,
  };
}

export default ((command, { run }) => {
  command
    .description('let Claude Code work through the open tasks, unattended')
    .option('--task <task>', 'only this task')
    .option('--tasks <count>', 'at most this many tasks', limitOption, 10)
    .option('--minutes <minutes>', 'at most this long', minutesOption, 120)
    .option('--stay', 'with no task open, stay until the time is up for those that wait')
    .option('--plan', "only show each task's way")
    .option('--no-ask', 'ask for no permission first')
    .option('--model <model>', "Claude Code's model")
    .action(({ task, plan, ask, stay = false, model, ...limits }) =>
      run(async (caller, terminal) => {
        const wishes = { ...limits, stay, model, only: task === undefined ? undefined : parseId('T', task) };
        if (plan) return showPlan(caller, wishes);
        return withRun(caller, wishes, async (prepared) => {
          if (prepared.noBrowser !== null && !terminal.json) terminal.say(prepared.noBrowser, '');
          if (terminal.interactive) await meetHuman(caller, terminal, prepared, { ...wishes, ask });
          const progress = terminal.json ? () => undefined : terminal.say;
          const report = await withStopSignal((signal) => prepared.work({ ...caller, signal, progress }), {
            mustFinish: true,
          });
          return keepReport(caller, report);
        });
      }),
    );
}) satisfies CommandList;
