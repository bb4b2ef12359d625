import type { WorkerParts } from '../../guard/worker-parts.ts';

/** `showCount` puts the number of waiting tasks on the toolbar badge. */
export function startWaitingCount(
  { link, onChanged }: WorkerParts,
  showCount: (count: number) => void,
): void {
  let round = 0;
  async function count(): Promise<void> {
    const mine = ++round;
    const waiting = link.state.kind === 'connected' ? await link.call('waiting.count', {}).catch(() => 0) : 0;
    if (mine === round) showCount(waiting);
  }
  link.onState.add(() => void count());
  onChanged.add((what) => void (what === 'waiting' && count()));
}
