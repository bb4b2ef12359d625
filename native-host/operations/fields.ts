import * as z from 'zod';

export const taskId = z.string().describe('The task, such as T1');

/** Models write `40` as readily as `"40"`. */
export const numeral = z.union([z.string(), z.number()]).transform(String);

export const region = z
  .string()
  .optional()
  .describe("Only this part: X,Y,W,H in the original's pixels, or in per cent as pct:10,20,50,15");

export const freshPages = z
  .boolean()
  .optional()
  .describe('Ask the archive again for pages that were read in the last hour');
