import type { Caller } from '../research/caller.ts';
import type { NoteOrigin } from '../research/tasks.ts';

/** Only what was typed at the human's terminal is noted as coming from there. */
export function originOf({ presence }: Caller): NoteOrigin {
  return presence === 'human' ? 'terminal' : 'agent';
}
