import type { Define } from '../../command.ts';
import { enterNote } from '../../task-entries.ts';

export default ((command, run) =>
  command
    .description('add a note to a task, for whoever takes it up next')
    .argument('<task>', 'such as T1')
    .argument('<text>', 'the note')
    .action((task, text) =>
      run((context) => {
        const json = enterNote(context, { task, text });
        return { json, lines: [`Noted on ${json.id}.`] };
      }),
    )) satisfies Define;
