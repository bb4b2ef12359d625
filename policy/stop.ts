import { step, tell } from './advice.ts';

/** What the agent reads, wherever it meets the human's Stop. */
export const STOPPED = {
  code: 'stopped',
  message: 'The human has stopped the agent.',
  hint: tell`End your work now: say how far you came, leave the task open, and try no other way. Only the human lets you go on, by the button in the browser or with: ${step('resume')}`,
} as const;
