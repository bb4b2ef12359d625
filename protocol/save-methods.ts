import * as z from 'zod';
import { DETAILS } from '../policy/detail.ts';
import { bookOrder, bookPages, captured, captureOrder, downloadPart, part, progress } from './capture.ts';
import { done } from './rpc.ts';

const address = z.object({ url: z.string() });

/** What a command asks of the extension in order to save. */
export const SAVE_METHODS = {
  'save.run': { params: captureOrder, result: captured },
  'save.pages': { params: bookOrder, result: bookPages },
  'save.download': { params: downloadPart, result: done },
};

/** What a running save asks of the command that ordered it. */
export const SAVER_METHODS = {
  /** Fails unless the address passes as an image. Gives the highest detail that is permitted there. */
  'save.check': { params: address, result: z.enum(DETAILS) },
  'save.part': { params: part, result: done },
  'save.progress': { params: progress, result: done },
};
