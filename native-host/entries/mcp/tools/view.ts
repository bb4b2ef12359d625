import { readFile } from 'node:fs/promises';
import * as z from 'zod';
import { viewImage } from '../../../scans/capture/view.ts';
import { jpegContent } from '../preview.ts';
import { numeral, tool } from '../tool.ts';

export const view = tool({
  name: 'view',
  description: 'Shows a saved scan, or a part of it, to read. It asks the archive for nothing.',
  readOnly: true,
  input: z.strictObject({
    image: z.string().describe('Such as B1:57'),
    region: z.string().optional().describe("X,Y,W,H in the saved scan's pixels"),
    rotate: numeral.optional().describe('Degrees clockwise'),
    contrast: z.boolean().optional().describe('Bring out faded ink'),
  }),
  async work(request, { context }) {
    const shown = await viewImage(context.research(), request);
    return { json: shown, more: [jpegContent(await readFile(shown.path))] };
  },
});
