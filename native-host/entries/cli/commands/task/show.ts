import { parseId } from '../../../../research/ids.ts';
import { searchRow, waitLines } from '../../../../research/task-lines.ts';
import { taskInFull } from '../../../../research/task-view.ts';
import type { Define } from '../../command.ts';
import { table } from '../../output.ts';

function section(title: string, rows: string[][]): string[] {
  return rows.length === 0 ? [] : [title, ...table(rows).map((line) => `  ${line}`)];
}

export default ((command, run) =>
  command
    .description('show a task with its wait, its notes and what has been searched')
    .argument('<task>', 'such as T1')
    .action((id) =>
      run((context) => {
        const task = taskInFull(context.research(), parseId('T', id));
        const lines = [
          `${task.id} ${task.what}`,
          `State: ${task.state}${task.where.length > 0 ? `; works in ${task.where.join(', ')}` : ''}`,
          ...(task.result === null ? [] : [`Result: ${task.result}`]),
          ...(task.wait ? waitLines(task.wait) : []),
          ...section(
            'Already in the research:',
            task.images.map(({ recordset, numbers }) => [recordset, numbers]),
          ),
          ...section('Already searched:', task.searches.map(searchRow)),
          ...section(
            'Notes:',
            task.notes.map(({ time, origin, text }) => [time.slice(0, 10), origin, text]),
          ),
        ];
        return { json: task, lines };
      }),
    )) satisfies Define;
