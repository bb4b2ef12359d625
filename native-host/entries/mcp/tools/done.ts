import * as z from 'zod';
import { enterResult } from '../../cli/task-entries.ts';
import { taskId, tool } from '../tool.ts';

export const done = tool({
  name: 'done',
  description: 'Finishes a task (strom task done). Record its searches first.',
  input: z.strictObject({ task: taskId, result: z.string().optional().describe('What came of it') }),
  work: async (typed, { context }) => ({ json: await enterResult(context, typed) }),
});
