import { createHash } from 'node:crypto';
import { join } from 'node:path';
import type { Machine } from '../store/machine.ts';

/** They lie with the computer's data, since a research's folder may be synced, and the agent writes there. */
export function runFile(
  { home }: Machine,
  dir: string,
  kind: 'lock' | 'state' | 'end' | 'again' | 'output',
): string {
  return join(home, `run-${createHash('sha256').update(dir).digest('hex').slice(0, 16)}.${kind}`);
}
