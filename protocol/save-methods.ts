import * as z from 'zod';
import { bookOrder, bookPages, captured, captureOrder, part, progress } from './capture.ts';
import { done } from './rpc.ts';

const address = z.object({ url: z.string() });

/** What a command asks of the extension in order to save. */
export const SAVE_METHODS = {
  'save.run': { params: captureOrder, result: captured },
  'save.pages': { params: bookOrder, result: bookPages },
  'save.download': {
    params: z.object({
      tabId: z.number(),
      name: z.string(),
      base64: z.string(),
      index: z.int(),
      last: z.boolean(),
    }),
    result: done,
  },
};

/** What a running save asks of the command that ordered it. */
export const SAVER_METHODS = {
  'save.check': { params: address, result: done },
  'save.part': { params: part, result: done },
  'save.progress': { params: progress, result: done },
};
