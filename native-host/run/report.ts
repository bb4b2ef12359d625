import { formatNumbers } from '../../policy/image-number.ts';
import { formatId } from '../research/ids.ts';
import type { Research } from '../research/research.ts';
import { listSearches, searchJson } from '../research/searches.ts';
import type { SearchJson } from '../research/searches.ts';
import { waitSummary } from '../research/task-lines.ts';
import { taskJson } from '../research/task-view.ts';
import type { TaskJson } from '../research/task-view.ts';
import { listTasks } from '../research/tasks.ts';
import type { Ending, Night } from './night.ts';
import type { Denial } from './transcript.ts';

const DENIALS_SHOWN = 20;

export interface Report {
  started: string;
  ended: string;
  ending: Ending;
  /** With the ending `rate-limit`: when the account may work again. */
  resetsAt: string | null;
  /** Why its sessions had no browser, where the login says so. */
  noBrowser: string | null;
  imagesTaken: number;
  /** The tasks that were finished, with their results. */
  done: TaskJson[];
  found: SearchJson[];
  /** The searches that found nothing, or could not tell. */
  searched: SearchJson[];
  stopped: { id: string; what: string; code: string; reason: string }[];
  /** The tool calls that did not run, each with how often it was tried. */
  denied: (Denial & { task: string; times: number })[];
  waiting: TaskJson[];
  /** Open tasks that the run did not come to. */
  open: string[];
}

function deniedIn({ attempts }: Night): Report['denied'] {
  const distinct = new Map<string, Report['denied'][number]>();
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
  night: Night,
  started: string,
  noBrowser: string | null,
): Report {
  const tasks = listTasks(research);
  const searches = listSearches(research)
    .filter(({ time }) => time >= started)
    .map(searchJson);
  const isFind = ({ result }: SearchJson): boolean => result === 'found' || result === 'partial';
  const stopped = tasks.flatMap(({ id, what }) => {
    const why = night.attempts.get(id)?.stopped;
    return why ? [{ id: formatId('T', id), what, ...why }] : [];
  });
  return {
    started,
    ended: research.time(),
    ending: night.ending,
    resetsAt: night.resetsAt === undefined ? null : new Date(night.resetsAt).toISOString(),
    noBrowser,
    imagesTaken: night.imagesTaken,
    done: tasks
      .filter(({ id, state }) => state === 'done' && night.attempts.has(id))
      .map((task) => taskJson(research, task)),
    found: searches.filter(isFind),
    searched: searches.filter((search) => !isFind(search)),
    stopped,
    denied: deniedIn(night),
    waiting: tasks.filter(({ state }) => state === 'waiting').map((task) => taskJson(research, task)),
    open: tasks
      .filter((task) => task.state === 'open' && !night.attempts.get(task.id)?.stopped)
      .map(({ id }) => formatId('T', id)),
  };
}

const ENDINGS: Record<Ending, string> = {
  'no-tasks': 'no task was left to work on',
  'task-limit': 'it reached its limit of tasks (--tasks)',
  'time-limit': 'it reached its limit of time (--minutes)',
  'rate-limit': 'your Claude plan is at its limit for longer than the run may last (--minutes)',
  interrupted: 'it was interrupted',
  'agent-failed':
    'Claude Code failed. Start claude once by hand to see whether you are logged in and within your plan',
};

function searchLine({ id, query, result, recordset, images, note }: SearchJson): string {
  const where =
    recordset === null ? '' : ` in ${recordset}${images.length > 0 ? `:${formatNumbers(images)}` : ''}`;
  return `${id} ${query}${where}: ${result}${note === null ? '' : `. ${note}`}`;
}

function denialLines({ denied }: Report): string[] {
  const lines = denied.map(
    ({ task, tool, input, reason, times }) =>
      `${task} ${tool} ${input}${times > 1 ? ` (${times} times)` : ''}: ${reason}`,
  );
  const more = lines.length - DENIALS_SHOWN;
  return [...lines.slice(0, DENIALS_SHOWN), ...(more > 0 ? [`And ${more} more.`] : [])];
}

export function reportLines(report: Report): string[] {
  const section = (title: string, lines: string[]): string[] =>
    lines.length === 0 ? [] : ['', title, ...lines.map((line) => `  ${line}`)];
  return [
    `The run ended: ${ENDINGS[report.ending]}.`,
    ...(report.noBrowser === null ? [] : [report.noBrowser]),
    ...(report.imagesTaken > 0 ? [`Images taken in from the inbox: ${report.imagesTaken}`] : []),
    ...section(
      'Done',
      report.done.map(({ id, what, result }) => `${id} ${what}${result === null ? '' : `: ${result}`}`),
    ),
    ...section('Found', report.found.map(searchLine)),
    ...section('Searched without a find', report.searched.map(searchLine)),
    ...section(
      'Stopped',
      report.stopped.map(({ id, what, reason }) => `${id} ${what}: ${reason}`),
    ),
    ...section('Denied to the agent', denialLines(report)),
    ...section(
      'Waits for you (see: strom waiting)',
      report.waiting.map(({ id, what, wait }) => `${id} ${what}${wait ? `: ${waitSummary(wait)}` : ''}`),
    ),
    ...section('Still open', report.open.length > 0 ? [report.open.join(', ')] : []),
  ];
}
