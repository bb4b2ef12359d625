import { formatId } from '../research/ids.ts';
import { wayLines } from './plan.ts';
import type { TaskPlan } from './plan.ts';

const BY_TYPE = {
  search: (id: string) => [
    `Record every search, the fruitless ones too: strom search add "<what>" --result … --task ${id}`,
    `Images that you cannot get: strom task wait ${id} --images B…:<numbers>, and then stop.`,
  ],
  story: () => ['Write it from what the research holds, into a file in notes/.'],
  request: (id: string) => [
    'If the human has answered it, note the answer on the tasks that it concerns, and finish it.',
    'Otherwise draft it in a file in notes/. You send nothing, and you decide nothing for the human.',
    `Then hand it over: strom task wait ${id} --kind letter|family --on "<what they should do>"`,
  ],
};

/** The order for one session. The hook's briefing adds the rules and the state of the research. */
export function taskPrompt(plan: TaskPlan, withChrome: boolean): string {
  const id = formatId('T', plan.task.id);
  return [
    `Work on task ${id} of this research, and on no other. The task reads: ${JSON.stringify(plan.task.what)}`,
    '',
    `Begin with: strom task show ${id} (its notes say what has come since, and what was searched), and read: strom guide`,
    ...wayLines(plan).map((line) => `Way: ${line}.`),
    withChrome
      ? 'You have Chrome. If it is not connected, or on a second try still does not draw the tab, note that on the task and stop.'
      : 'You have no browser in this session.',
    'Nobody is at the computer: ask nothing and seek no permission. Run each strom command by itself, without pipes.',
    ...BY_TYPE[plan.task.type](id),
    `End with: strom task done ${id} --result "<what was found>", or with a wait. If neither fits, say why: strom task note ${id} "<why>"`,
    '',
  ].join('\n');
}
