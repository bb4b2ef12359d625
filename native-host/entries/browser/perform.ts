import type * as z from 'zod';
import { runOperation } from '../../operations/operation.ts';
import type { Operation } from '../../operations/operation.ts';
import { asCaller } from '../../research/caller.ts';
import type { CallerFacts } from '../../research/caller.ts';
import type { Research } from '../../research/research.ts';
import { inResearch } from '../../research/visits.ts';
import type { BrowserHost } from './browser-host.ts';

/** Runs an operation for a page, in the research at `dir` if it needs one. */
export type Perform = <Input extends z.ZodObject, Result>(
  operation: Operation<Input, Result>,
  input: z.input<Input>,
  dir?: string,
) => Promise<Result>;

export function performerFor(host: BrowserHost): Perform {
  const { machine, env } = host;
  const human: CallerFacts = {
    machine,
    env,
    cwd: machine.home,
    researchDir: null,
    presence: 'human',
    // Only the human can act on these pages, and has just done so.
    ask: () => Promise.resolve({ agreed: true }),
    changed: () => host.changed('waiting'),
  };

  function perform<Input extends z.ZodObject, Result>(
    operation: Operation<Input, Result>,
    input: z.input<Input>,
    dir?: string,
  ): Promise<Result> {
    const work = (research?: Research): Promise<Result> =>
      asCaller({ ...human, research }, (caller) => runOperation(operation, caller, input));
    return dir === undefined ? work() : inResearch(machine, dir, work);
  }

  return perform;
}
