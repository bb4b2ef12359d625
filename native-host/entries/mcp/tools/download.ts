import * as z from 'zod';
import { downloadImages } from '../../../scans/download/downloader.ts';
import { orderOf } from '../../../scans/download/order.ts';
import { downloadReport } from '../../cli/download-report.ts';
import { previewOf } from '../preview.ts';
import { taskId, tool } from '../tool.ts';

export const download = tool({
  name: 'download',
  description:
    "Downloads and files a task's images from an archive that is allowed or has the permission slow, at its pace, and gives a preview of the first. " +
    'If it stops, call it again: images that are in are not asked for twice.',
  input: z.strictObject({
    task: taskId,
    images: z.string().optional().describe('Such as B1:40-45; without it, those that the task waits for'),
    from: z
      .string()
      .describe(
        'An address with {n} for the number ({n:4} pads it), a IIIF manifest, or a file of addresses',
      ),
  }),
  async work({ task, images, from }, { context }) {
    const research = context.research();
    const downloaded = await downloadImages(context, orderOf(research, task, images), from);
    const [first] = downloaded.taken;
    return {
      json: downloadReport(research, downloaded).json,
      more: first ? await previewOf(research.path(first.path)) : [],
      failed: downloaded.failure !== undefined,
    };
  },
});
