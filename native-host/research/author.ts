import type { Presence } from '../platform/presence.ts';

/** Who wrote a record, or last changed it. Any program counts as an agent. */
export type Author = 'human' | 'agent';

export function authorOf({ presence }: { presence: Presence }): Author {
  return presence === 'human' ? 'human' : 'agent';
}
