import * as z from 'zod';
import { done } from './rpc.ts';

/** What is left when the computer's store is lost. */
export const lostRules = z.object({
  /** When the best copy was made, if there is one. */
  copied: z.string().nullable(),
  /** False where a later copy is damaged. */
  isLatest: z.boolean(),
});
export type LostRules = z.infer<typeof lostRules>;

/** Only the extension's own pages ask this, and it is all that a host without its store serves. */
export const MEND_RULES = { params: z.object({ how: z.enum(['restore', 'afresh']) }), result: done };
