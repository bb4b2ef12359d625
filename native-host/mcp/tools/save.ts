import * as z from 'zod';
import { DETAILS } from '../../../policy/detail.ts';
import { progressLine } from '../../capture/browser.ts';
import { saveForTask } from '../../capture/save.ts';
import { previewOf } from '../preview.ts';
import { numeral, taskId, tool } from '../tool.ts';

export const save = tool({
  name: 'save',
  description:
    "Saves the one scan that an archive's viewer shows in your browser tab, files it under its number, and gives a preview. " +
    "Unless the archive is allowed, it needs the human's permission for the browser.",
  input: z.strictObject({
    task: taskId,
    image: numeral.describe('Its number in the book, such as 40 or 9a'),
    at: z
      .string()
      .optional()
      .describe("The address that shows it; without one, the book's viewer is turned to that number"),
    recordset: z.string().optional().describe("Its book, such as B1, if that is not the task's"),
    region: z.string().optional().describe("X,Y,W,H: only this part, in the original's pixels"),
    detail: z.enum(DETAILS).optional(),
  }),
  async work(request, { context, progress }) {
    const saved = await saveForTask(context.scene(), context.research(), request, (now) =>
      progress(progressLine(now)),
    );
    return { json: saved, more: await previewOf(saved.path) };
  },
});
