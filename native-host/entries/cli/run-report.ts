import { step, tell } from '../../../policy/advice.ts';
import type { Advice } from '../../../policy/advice.ts';
import { formatNumbers } from '../../../policy/image-number.ts';
import { findTitle } from '../../research/find-text.ts';
import type { SearchJson } from '../../research/searches.ts';
import { searchResult, waitSummary } from './task-lines.ts';
import type { RunReport } from '../../run/report.ts';
import type { Ending } from '../../run/task-loop.ts';

const DENIALS_SHOWN = 20;

const ENDINGS: Record<Ending, string> = {
  'no-tasks': 'no task was left to work on',
  'task-limit': 'it reached its limit of tasks (--tasks)',
  'time-limit': 'it reached its limit of time (--minutes)',
  'rate-limit': 'your Claude plan is at its limit for longer than the run may last (--minutes)',
  interrupted: 'it was interrupted',
  stopped: 'you stopped the agent',
  'agent-failed':
    'Claude Code failed. Start claude once by hand to see whether you are logged in and within your plan',
};

function searchLine(search: SearchJson): string {
  const { id, query, recordset, images, note } = search;
  const where =
    recordset === null ? '' : ` in ${recordset}${images.length > 0 ? `:${formatNumbers(images)}` : ''}`;
  return `${id} ${query}${where}: ${searchResult(search)}${note === null ? '' : `. ${note}`}`;
}

function denialLines({ denied }: RunReport): string[] {
  const lines = denied.map(
    ({ task, tool, input, reason, times }) =>
      `${task} ${tool} ${input}${times > 1 ? ` (${times} times)` : ''}: ${reason}`,
  );
  const more = lines.length - DENIALS_SHOWN;
  return [...lines.slice(0, DENIALS_SHOWN), ...(more > 0 ? [`And ${more} more.`] : [])];
}

export function reportLines(report: RunReport): Advice[] {
  const section = (title: Advice, lines: Advice[]): Advice[] =>
    lines.length === 0 ? [] : ['', title, ...lines.map((line) => tell`  ${line}`)];
  return [
    `The run ended: ${ENDINGS[report.ending]}.`,
    ...(report.ending === 'stopped' ? [tell`To let it work again: ${step('resume')}`] : []),
    ...(report.noBrowser === null ? [] : [report.noBrowser]),
    ...(report.imagesTaken > 0 ? [`Images taken in from the inbox: ${report.imagesTaken}`] : []),
    ...section(
      'Done',
      report.done.map(({ id, what, result }) => `${id} ${what}${result === null ? '' : `: ${result}`}`),
    ),
    ...section(
      'Finds to check on the Research page',
      report.finds.map((find) => `${find.id} ${findTitle(find)}, ${find.recordset}:${find.image}`),
    ),
    ...section('Found', report.found.map(searchLine)),
    ...section('Searched without a find', report.searched.map(searchLine)),
    ...section(
      'Stopped',
      report.stopped.map(({ id, what, reason }) => tell`${id} ${what}: ${reason}`),
    ),
    ...section('Denied to the agent', denialLines(report)),
    ...section(
      tell`Waits for you (see: ${step('waiting.list')})`,
      report.waiting.map(({ id, what, wait }) => `${id} ${what}${wait ? `: ${waitSummary(wait)}` : ''}`),
    ),
    ...section('Still open', report.open.length > 0 ? [report.open.join(', ')] : []),
  ];
}
