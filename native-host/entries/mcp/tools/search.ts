import * as z from 'zod';
import { searchWeb } from '../../../web/search/search.ts';
import { tool } from '../tool.ts';

export const search = tool({
  name: 'search',
  description:
    "Searches the web through the research's connection. Each result has a title, link and snippet, and the tier of its site.",
  readOnly: true,
  input: z.strictObject({
    query: z.string(),
    page: z.int().min(1).optional().describe('A later page of ten results'),
  }),
  work: async ({ query, page }, { context }) => ({ json: await searchWeb(context, query, page) }),
});
