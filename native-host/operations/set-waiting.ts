import * as z from 'zod';
import { OTHER_WAITS, setWaiting } from '../research/wanted-wait.ts';
import { taskId } from './fields.ts';
import { operation } from './operation.ts';

export default operation({
  name: 'task.wait',
  input: z.strictObject({
    task: taskId,
    images: z.string().optional().describe('A book and its numbers, such as B1:40-45,9a, or only the book'),
    check: z.string().optional().describe('The address of a page that the human is to look at'),
    kind: z.enum(OTHER_WAITS).optional(),
    on: z.string().optional().describe('What is sought, for the human to read'),
    url: z.string().optional().describe('The page to open, if it is not that of the book'),
  }),
  run: (caller, { task, ...typed }) => setWaiting(caller.research(), task, typed, caller.confirm),
});
