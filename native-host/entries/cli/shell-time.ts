import { agentAtWork } from '../../platform/presence.ts';
import type { Environment } from '../../platform/environment.ts';

/** Claude Code ends a command after this time, unless its variable says otherwise. */
const USUAL_MS = 120_000;
/** One image may take longer than those before it. */
const USED_SHARE = 0.85;

/** How much longer this command can count on an agent's shell. A human's never ends it. */
export function shellTimeLeftMs(env: Environment): number {
  if (!agentAtWork(env)) return Infinity;
  const named = Number(env.BASH_DEFAULT_TIMEOUT_MS);
  return (named > 0 ? named : USUAL_MS) * USED_SHARE - performance.now();
}
