import { step, tell } from '../../policy/advice.ts';
import type { Advice } from '../../policy/advice.ts';
import type { MendedJson } from '../operations/mend.ts';

export function reopenStep(id: string): Advice {
  return id.startsWith('T') ? step('task.reopen', { task: id }) : step('search.reopen', { search: id });
}

/** What followed from a mending, and how to take it back. */
export function mendedLines({
  change,
  woken = [],
  waiting = [],
  flagged = [],
}: Partial<MendedJson>): Advice[] {
  return [
    ...woken.map((task) => `${task} has its images and is open again.`),
    ...waiting.map((task) => `${task} waits again, for what is no longer in.`),
    ...flagged.map((id) => tell`${id} rested on what has changed. To have it done again: ${reopenStep(id)}`),
    ...(change ? [tell`To take this back: ${step('undo', { change })}`] : []),
  ];
}
