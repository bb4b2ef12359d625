import * as z from 'zod';
import { ADVISABLE } from '../policy/advice.ts';

const step = z.object({
  operation: z.enum(ADVISABLE),
  input: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.array(z.string())]).optional()),
  blanks: z.record(z.string(), z.string()),
});

export const advice = z.union([z.string(), z.object({ pieces: z.array(z.union([z.string(), step])) })]);

export const failure = z.object({ code: z.string(), message: z.string(), hint: advice });
