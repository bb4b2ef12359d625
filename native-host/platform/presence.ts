import { isOn } from './environment.ts';
import type { Environment } from './environment.ts';

/** Agents' clients set these for the commands they run. `CLAUDECODE` is also set in a human's IDE. */
export const AGENT_MARKERS = [
  'CLAUDE_CODE_CHILD_SESSION',
  'AI_AGENT',
  'STROM_SESSION',
  'CODEX_SANDBOX',
  'CODEX_SANDBOX_NETWORK_DISABLED',
  'CODEX_THREAD_ID',
];

/** Who runs a command: the `human` at a terminal, an `agent`, some other `program`, or `nobody` to ask. */
export type Presence = 'human' | 'agent' | 'program' | 'nobody';

export function agentAtWork(env: Environment): boolean {
  return AGENT_MARKERS.some((marker) => Boolean(env[marker]));
}

export function presenceOf(env: Environment, atTerminal: boolean): Presence {
  if (isOn(env.STROM_NONINTERACTIVE)) return 'nobody';
  if (agentAtWork(env)) return 'agent';
  return atTerminal ? 'human' : 'program';
}

/** The name that the hook gives the same session. */
export function agentSession(env: Environment): string | undefined {
  return [env.CLAUDE_CODE_SESSION_ID, env.CODEX_THREAD_ID, env.STROM_SESSION].find(Boolean);
}
