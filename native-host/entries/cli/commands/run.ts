import { InvalidArgumentError } from '@commander-js/extra-typings';
import { parseId } from '../../../research/ids.ts';
import { parseAmount } from '../../../store/settings.ts';
import { limitOption } from '../amounts.ts';
import type { Define } from '../command.ts';

const LONGEST_MINUTES = 7 * 24 * 60;

function minutesOption(text: string): number {
  const minutes = parseAmount(text, 0.01, LONGEST_MINUTES);
  if (minutes === undefined)
    throw new InvalidArgumentError(`Give minutes, more than 0 and at most ${LONGEST_MINUTES}.`);
  return minutes;
}

export default ((command, run) =>
  command
    .description('let Claude Code work through the open tasks, unattended')
    .option('--task <task>', 'only this task')
    .option('--tasks <count>', 'at most this many tasks', limitOption, 10)
    .option('--minutes <minutes>', 'at most this long', minutesOption, 120)
    .option('--stay', 'with no task open, stay until the time is up for those that wait')
    .option('--plan', "only show each task's way")
    .option('--no-ask', 'ask for no permission first')
    .option('--model <model>', "Claude Code's model")
    .action(({ task, plan, stay = false, model, ...options }) =>
      run(async (context) => {
        const { runUnattended, showPlan } = await import('../../../run/run.ts');
        const wishes = { ...options, stay, model, only: task === undefined ? undefined : parseId('T', task) };
        return plan ? showPlan(context, wishes) : runUnattended(context, wishes);
      }),
    )) satisfies Define;
