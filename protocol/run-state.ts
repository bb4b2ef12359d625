import * as z from 'zod';

export const ENDINGS = [
  'no-tasks',
  'task-limit',
  'time-limit',
  'rate-limit',
  'interrupted',
  'stopped',
  'agent-failed',
] as const;

export const LONGEST_RUN_MINUTES = 7 * 24 * 60;

export const runLimits = z.object({
  tasks: z.int().min(1).max(1000),
  minutes: z.int().min(1).max(LONGEST_RUN_MINUTES),
});
export type RunLimits = z.infer<typeof runLimits>;

/** What a run tells of itself while it works, and leaves behind. */
export const runState = z.object({
  pid: z.int(),
  started: z.string(),
  /** Its latest lines of progress, in English. */
  news: z.array(z.object({ time: z.string(), text: z.string() })),
  /** A run that was killed has none. */
  end: z.object({ time: z.string(), ending: z.enum(ENDINGS) }).nullable(),
});
export type RunState = z.infer<typeof runState>;
