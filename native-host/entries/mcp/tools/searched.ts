import * as z from 'zod';
import { enterSearch } from '../../cli/task-entries.ts';
import { SEARCH_RESULTS } from '../../../research/searches.ts';
import { taskId, tool } from '../tool.ts';

export const searched = tool({
  name: 'searched',
  description:
    'Records a search, also a fruitless one, so that nobody asks the archive for the same again (strom search add).',
  input: z.strictObject({
    query: z.string().describe('What was sought'),
    result: z
      .enum(SEARCH_RESULTS)
      .describe('A source that you could not see is inconclusive, never negative'),
    task: taskId.optional(),
    images: z.string().optional().describe('The images that were read, such as B1:140-152'),
    note: z.string().optional().describe('Anything worth knowing next time'),
  }),
  work: (typed, { context }) => ({ json: enterSearch(context, typed) }),
});
