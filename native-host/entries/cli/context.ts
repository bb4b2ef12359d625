import { presenceOf } from '../../platform/presence.ts';
import type { Caller, CallerFacts } from '../../research/caller.ts';
import type { NoteOrigin } from '../../research/tasks.ts';

export interface Context extends Caller {
  json: boolean;
}

export function processFacts(researchDir: string | undefined): CallerFacts {
  return {
    env: process.env,
    cwd: process.cwd(),
    presence: presenceOf(process.env, process.stdin.isTTY && process.stdout.isTTY),
    researchDir,
    // Few calls need the human, so the means of asking are loaded only then.
    ask: async (question, caller) =>
      (await import('../../operations/consent/ask-human.ts')).askHuman(question, caller),
  };
}

/** Only what was typed at the human's terminal is noted as coming from there. */
export function originOf(context: Caller): NoteOrigin {
  return context.presence === 'human' ? 'terminal' : 'agent';
}
