import type { Research } from '../research/research.ts';
import { isOver } from '../research/tasks.ts';
import { addressesOfWait } from '../research/wait-addresses.ts';
import { endWait, startWait, waitOf } from '../research/waits.ts';
import type { Obstacle } from './obstacles.ts';
import { mayGetImages } from './plan.ts';
import type { Planning } from './plan.ts';

/** A save that is cut off may leave its task waiting, and so may an agent that is refused. */
function reopen(planning: Planning, task: number): boolean {
  const { research } = planning;
  const wait = waitOf(research, task);
  if (wait?.kind !== 'images' && wait?.kind !== 'web') return false;
  const [address] = addressesOfWait(research, wait);
  if (!address || !mayGetImages(planning, address)) return false;
  return endWait(research, wait, 'strom', 'The wait was taken back: the agent can go on by itself later.');
}

/** So that it returns when the human has passed the check, whether or not the agent said what it waits for. */
function waitForCheck(research: Research, task: number, url: string): void {
  const kind = waitOf(research, task)?.kind;
  if (kind === undefined || kind === 'images')
    startWait(research, task, { kind: 'check', book: null, numbers: [], url, about: null });
}

/**
 * After its session, leaves a task waiting only for what needs the human. `cutShort` is a session that
 * was stopped or had no browser. Says whether a wait was taken back.
 */
export function settleTask(
  planning: Planning,
  task: number,
  obstacle: Obstacle | undefined,
  cutShort: boolean,
): boolean {
  const { research } = planning;
  return research.db.transaction(() => {
    if (isOver(research, task)) return false;
    if (obstacle?.kind === 'human-check') waitForCheck(research, task, obstacle.url);
    const passes = obstacle ? obstacle.kind === 'temporary' : cutShort;
    return passes && reopen(planning, task);
  });
}
