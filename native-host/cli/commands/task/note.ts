import { parseId } from '../../../research/ids.ts';
import { typedText } from '../../../research/input.ts';
import { taskInFull } from '../../../research/task-view.ts';
import { addNote, getTask } from '../../../research/tasks.ts';
import type { Define } from '../../command.ts';
import { originOf } from '../../confirmer.ts';

export default ((command, run) =>
  command
    .description('add a note to a task, for whoever takes it up next')
    .argument('<task>', 'such as T1')
    .argument('<text>', 'the note')
    .action((typed, text) =>
      run((context) => {
        const research = context.research();
        const { id } = getTask(research, parseId('T', typed));
        addNote(research, id, originOf(context), typedText(text, 'note'));
        const json = taskInFull(research, id);
        return { json, lines: [`Noted on ${json.id}.`] };
      }),
    )) satisfies Define;
