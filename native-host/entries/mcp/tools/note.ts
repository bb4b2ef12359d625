import * as z from 'zod';
import { enterNote } from '../../cli/task-entries.ts';
import { taskId, tool } from '../tool.ts';

export const note = tool({
  name: 'note',
  description: 'Adds a note to a task, for whoever takes it up next (strom task note).',
  input: z.strictObject({ task: taskId, text: z.string() }),
  work: (typed, { context }) => ({ json: enterNote(context, typed) }),
});
