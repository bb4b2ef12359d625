import * as z from 'zod';
import { confirmerOf } from '../../cli/confirmer.ts';
import { overWait } from '../../research/answers.ts';
import { parseId } from '../../research/ids.ts';
import { taskJson } from '../../research/task-view.ts';
import { getTask } from '../../research/tasks.ts';
import { startWait } from '../../research/waits.ts';
import { wantedWait } from '../../research/wanted-wait.ts';
import { taskId, tool } from '../tool.ts';

export const wait = tool({
  name: 'wait',
  description:
    'Sets a task waiting for the human, where you may not go yourself. It comes back by itself. Give one of images, check and kind.',
  input: z.strictObject({
    task: taskId,
    images: z.string().optional().describe('A book and its numbers, such as B1:40-45,9a, or only the book'),
    check: z.string().optional().describe('The address of a page that the human is to look at'),
    kind: z.enum(['web', 'letter', 'family']).optional(),
    on: z.string().optional().describe('What is sought, for the human to read'),
    url: z.string().optional().describe('The page to open, if it is not that of the book'),
  }),
  async work({ task, ...typed }, { context }) {
    const research = context.research();
    const id = parseId('T', task);
    const wanted = wantedWait(research, id, typed);
    const { folder } = await overWait(research, id, confirmerOf(context), () =>
      startWait(research, id, wanted),
    );
    return {
      json: { ...taskJson(research, getTask(research, id)), folder: folder && research.path(folder) },
    };
  },
});
