import * as z from 'zod';
import { storeBookRecord } from '../../cli/book-record.ts';
import { numeral, tool } from '../tool.ts';

export const recordset = tool({
  name: 'recordset',
  description:
    'Records a book (strom recordset add) or, with its id, changes the fields given (strom recordset set). An empty value clears its field.',
  input: z.strictObject({
    id: z.string().optional().describe('The book to change, such as B1'),
    title: z.string().optional(),
    repo: z.string().optional().describe('Its archive, such as R1'),
    url: z.string().optional().describe('Where the book is online'),
    callNumber: numeral.optional().describe("The archive's signature for it"),
    place: z.string().optional(),
    years: numeral.optional().describe('Such as 1784-1812'),
    count: numeral.optional().describe('How many images it has'),
    offset: numeral.optional().describe("The viewer's position (from 1) less the image's number"),
  }),
  work: async (typed, { context }) => ({ json: await storeBookRecord(context, typed) }),
});
