import type { Readable, Writable } from 'node:stream';
import type { Environment } from '../platform/environment.ts';
import { presenceOf } from '../platform/presence.ts';
import type { CallerFacts } from '../research/caller.ts';

/** All that the program takes from its process, so that it can also run inside another. */
export interface ProgramIo {
  env: Environment;
  cwd: string;
  stdin: Readable & { isTTY?: boolean };
  stdout: Writable & { isTTY?: boolean };
  stderr: Writable & { isTTY?: boolean };
}

/** The caller of a command or a tool, who reaches the human only by asking. */
export function callerFacts(
  { env, cwd, stdin, stdout }: ProgramIo,
  researchDir: string | undefined,
): CallerFacts {
  return {
    env,
    cwd,
    researchDir,
    presence: presenceOf(env, stdin.isTTY === true && stdout.isTTY === true),
    // Few calls need the human, so the means of asking are loaded only then.
    ask: async (question, caller) =>
      (await import('../operations/consent/ask-human.ts')).askHuman(question, caller),
  };
}
