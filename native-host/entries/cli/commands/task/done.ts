import type { Define } from '../../command.ts';
import { enterResult } from '../../task-entries.ts';

export default ((command, run) =>
  command
    .description('finish a task')
    .argument('<task>', 'such as T1')
    .option('--result <text>', 'what came of it')
    .action((task, { result }) =>
      run(async (context) => {
        const json = await enterResult(context, { task, result });
        return { json, lines: [`${json.id} is done.`] };
      }),
    )) satisfies Define;
