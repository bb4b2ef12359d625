import { Option } from '@commander-js/extra-typings';
import { waitSummary } from '../../../../research/task-lines.ts';
import { tasksJson } from '../../../../research/task-view.ts';
import { TASK_STATES } from '../../../../research/tasks.ts';
import type { Define } from '../../command.ts';
import { table } from '../../output.ts';

export default ((command, run) =>
  command
    .description('list the tasks')
    .addOption(new Option('--state <state>', 'only those in this state').choices(TASK_STATES))
    .action((options) =>
      run((context) => {
        const json = tasksJson(context.research()).filter(
          (task) => task.state === (options.state ?? task.state),
        );
        const rows = json.map(({ id, state, what, wait }) => [
          id,
          state,
          what,
          wait ? waitSummary(wait) : '',
        ]);
        return {
          json,
          lines: rows.length > 0 ? table(rows) : ['No such tasks. Add one: strom task add "<what>"'],
        };
      }),
    )) satisfies Define;
