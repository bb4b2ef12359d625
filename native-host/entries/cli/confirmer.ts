import type { Confirm } from '../../research/answers.ts';
import type { NoteOrigin } from '../../research/tasks.ts';
import type { Context } from './context.ts';

/** Few calls need the human, so the means of asking are loaded only then. */
export function confirmerOf(context: Context): Confirm {
  return async (changes) => {
    const { requireHuman } = await import('../../operations/consent/ask-human.ts');
    await requireHuman(context, changes);
  };
}

/** Only what was typed at the human's terminal is noted as coming from there. */
export function originOf(context: Context): NoteOrigin {
  return context.presence === 'human' ? 'terminal' : 'agent';
}
