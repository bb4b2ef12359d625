import * as z from 'zod';
import { parseId } from '../research/ids.ts';
import { optionalText, typedImages, typedText } from '../research/input.ts';
import { addSearch, SEARCH_RESULTS, searchJson } from '../research/searches.ts';
import { taskId } from './fields.ts';
import { operation } from './operation.ts';

export default operation({
  name: 'search.add',
  input: z.strictObject({
    query: z.string().describe('What was sought'),
    result: z
      .enum(SEARCH_RESULTS)
      .describe('A source that you could not see is inconclusive, never negative'),
    task: taskId.optional(),
    images: z.string().optional().describe('The images that were read, such as B1:140-152'),
    note: z.string().optional().describe('Anything worth knowing next time'),
  }),
  run(caller, { query, result, task, images, note }) {
    const research = caller.research();
    const search = addSearch(research, {
      query: typedText(query, 'query'),
      result,
      task: task === undefined ? null : parseId('T', task),
      ...(images === undefined ? { book: null, numbers: [] } : typedImages(images)),
      note: optionalText(note, 'note'),
    });
    return searchJson(research, search);
  },
});
