import type { Environment } from '../../platform/environment.ts';
import { agentAtWork } from '../../platform/presence.ts';

/** Claude Code ends a command after this time, unless its variable says otherwise. */
const DEFAULT_MS = 120_000;
/** One image may take longer than those before it. */
const USED_SHARE = 0.85;

/** How much longer this command can count on an agent's shell. A human's never ends it. */
export function shellTimeLeft(env: Environment): () => number {
  if (!agentAtWork(env)) return () => Infinity;
  const named = Number(env.BASH_DEFAULT_TIMEOUT_MS);
  const endsAt = performance.now() + (named > 0 ? named : DEFAULT_MS) * USED_SHARE;
  return () => endsAt - performance.now();
}
