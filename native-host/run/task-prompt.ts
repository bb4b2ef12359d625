import { step, tell, worded } from '../../policy/advice.ts';
import { MCP_SERVER } from '../install/agent-parts.ts';
import { formatId } from '../research/ids.ts';
import { needsBrowser, wayLines } from './plan.ts';
import type { TaskPlan } from './plan.ts';

const tool = (name: string): string => `mcp__${MCP_SERVER}__${name}`;

const BY_TYPE = {
  search: (id: string) => [
    `Record every search, the fruitless ones too, with ${tool('searched')}.`,
    'Where a permission is missing, run the "allow archive" command that the refusal names, once: that puts the question to the human.',
    tell`Images that only the human or such a permission can get: ${step('task.wait', { task: id }, { images: 'B…:<numbers>' })}, and then stop.`,
    "Time or a new session cures a session's limit, a rest, the pace, the hourly limit and a tab that is not drawn. " +
      'Set no wait for those: read what you have, note how far you came, and stop. The next run goes on.',
  ],
  story: () => ['Write it from what the research holds, into a file in notes/.'],
  request: (id: string) => [
    'If the human has answered it, note the answer on the tasks that it concerns, and finish it.',
    'Otherwise draft it in a file in notes/. You send nothing, and you decide nothing for the human.',
    tell`Then hand it over: ${step('task.wait', { task: id }, { kind: 'letter|family', on: '"<what they should do>"' })}`,
  ],
};

function browserLines(plan: TaskPlan, withChrome: boolean): string[] {
  if (withChrome)
    return [
      'You have a browser. Your tab works behind the others: never bring it forward. ' +
        'If the browser is not connected, or on a second try still does not draw the tab, note that on the task and stop.',
      `Save scans with ${tool('save')}. It takes one image or a range such as 40-45, and its answer holds a view to read.`,
    ];
  const readOnly =
    'Read the images that are already saved. If you need more, note which and stop, without a wait.';
  return ['You have no browser in this session.', ...(needsBrowser(plan) ? [readOnly] : [])];
}

/** The order for one session. The hook's briefing adds the rules and the state of the research. */
export function taskPrompt(plan: TaskPlan, withChrome: boolean): string {
  const id = formatId('T', plan.task.id);
  return [
    `Work on task ${id} of this research, and on no other. The task reads: ${JSON.stringify(plan.task.what)}`,
    '',
    tell`Begin with: ${step('task.show', { task: id })} (its notes say what has come since, and what was searched), and read: ${step('guide')}`,
    ...wayLines(plan).map((line) => `Way: ${line}.`),
    ...browserLines(plan, withChrome),
    'Nobody is at the computer, so ask nothing. Run each strom command by itself, without pipes.',
    `Write notes, searches, results and new tasks with the tools ${['note', 'searched', 'done', 'task'].map(tool).join(', ')}, ` +
      'never in the shell, which may refuse a text with # or a no-break space.',
    ...BY_TYPE[plan.task.type](id),
    `End with ${tool('done')} and what was found, or with a wait. If neither fits, say why with ${tool('note')}.`,
    '',
  ]
    .map((line) => worded(line))
    .join('\n');
}
