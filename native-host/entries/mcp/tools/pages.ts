import * as z from 'zod';
import { listPages } from '../../../scans/capture/book.ts';
import { tool } from '../tool.ts';

export const pages = tool({
  name: 'pages',
  description: "Lists a book's images, as its viewer in your browser gives them (strom media pages).",
  readOnly: true,
  input: z.strictObject({
    recordset: z.string().describe('The book, such as B1'),
    at: z.string().optional().describe("The viewer's address, if it is not the book's"),
  }),
  work: async (typed, { context }) => ({
    json: await listPages(context, typed),
  }),
});
