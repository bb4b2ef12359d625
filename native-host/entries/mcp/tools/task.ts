import * as z from 'zod';
import { enterTask } from '../../cli/task-entries.ts';
import { TASK_TYPES } from '../../../research/tasks.ts';
import { commaList } from '../../../store/settings.ts';
import { tool } from '../tool.ts';

export const task = tool({
  name: 'task',
  description: 'Adds a task (strom task add). In an unattended run, a request puts a question to the human.',
  input: z.strictObject({
    what: z.string().describe('What is to be done'),
    where: z
      .union([z.string(), z.array(z.string())])
      .default([])
      .describe('The books it works in, such as B1 or B1,B2'),
    type: z.enum(TASK_TYPES).default('search'),
  }),
  work: ({ where, ...typed }, { context }) => ({
    json: enterTask(context, { ...typed, where: [where].flat().flatMap((books) => commaList(books)) }),
  }),
});
