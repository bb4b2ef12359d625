import * as z from 'zod';
import { OTHER_WAITS, setWaiting } from '../../../research/wanted-wait.ts';
import { taskId, tool } from '../tool.ts';

export const wait = tool({
  name: 'wait',
  description:
    'Sets a task waiting for the human, where you may not go yourself. It comes back by itself. Give one of images, check and kind.',
  input: z.strictObject({
    task: taskId,
    images: z.string().optional().describe('A book and its numbers, such as B1:40-45,9a, or only the book'),
    check: z.string().optional().describe('The address of a page that the human is to look at'),
    kind: z.enum(OTHER_WAITS).optional(),
    on: z.string().optional().describe('What is sought, for the human to read'),
    url: z.string().optional().describe('The page to open, if it is not that of the book'),
  }),
  work: async ({ task, ...typed }, { context }) => ({
    json: await setWaiting(context.research(), task, typed, context.confirm),
  }),
});
