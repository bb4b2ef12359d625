import * as z from 'zod';
import { DETAILS } from '../../../../policy/detail.ts';
import { saveReport } from '../../cli/save-report.ts';
import { saveForTask } from '../../../scans/capture/save.ts';
import { MOST_IN_A_RANGE } from '../../../scans/capture/typed-range.ts';
import { MOST_PICTURES, picturesOf } from '../pictures.ts';
import { numeral, taskId, tool } from '../tool.ts';

export const save = tool({
  name: 'save',
  description:
    "Saves a scan, or a range of them at the archive's pace, from its viewer in your browser, files each under its number, " +
    `and shows you the first ${MOST_PICTURES} to read. What is already filed is shown with no request, so if a range stops, call it again. ` +
    "Unless the archive is allowed, it needs the human's permission for the browser.",
  input: z.strictObject({
    task: taskId,
    image: numeral.describe(
      `Its number in the book, such as 40 or 9a; or up to ${MOST_IN_A_RANGE}, such as 40-45,9a`,
    ),
    at: z
      .string()
      .optional()
      .describe(
        "The address that shows the one image; without it, the book's viewer is turned. For a range, the address of the viewer",
      ),
    recordset: z.string().optional().describe("Its book, such as B1, if that is not the task's"),
    region: z.string().optional().describe("X,Y,W,H: only this part, in the original's pixels"),
    detail: z.enum(DETAILS).optional(),
    replace: z.boolean().optional().describe('Save it anew in place of the filed image, which is kept'),
  }),
  async work(request, { context }) {
    const series = await saveForTask(context, request);
    const { json } = saveReport(series, request);
    return { json, more: await picturesOf(series), failed: series.failure !== undefined };
  },
});
