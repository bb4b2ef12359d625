import type * as z from 'zod';
import { excerpt } from '../../policy/words.ts';
import { usageError } from '../../protocol/errors.ts';
import type { Caller } from '../research/caller.ts';

/** An action that has two entries, or needs the human's consent. It is the default export of its file. */
export interface Operation<Input extends z.ZodObject = z.ZodObject, Result = unknown> {
  /** It never changes. Where the operation has a command, it begins with that command's first word. */
  name: string;
  /** Its fields are named like the command's arguments and options, and take what a person types. */
  input: Input;
  /** What the browsers must hear of afterwards. */
  changes?: 'rules' | 'waits';
  run(caller: Caller, input: z.output<Input>): Result | Promise<Result>;
}

export function operation<Input extends z.ZodObject, Result>(
  definition: Operation<Input, Result>,
): Operation<Input, Result> {
  return definition;
}

/** Every entry runs an operation through here. Returns once every browser holds the rules as they are now. */
export async function runOperation<Input extends z.ZodObject, Result>(
  operation: Operation<Input, Result>,
  caller: Caller,
  input: z.input<Input>,
): Promise<Result> {
  const parsed = operation.input.safeParse(input);
  if (!parsed.success) {
    const flaws = parsed.error.issues.map(({ path, message }) => [...path, message].join(': '));
    throw usageError(`${excerpt(flaws.join('; '), 300)}.`, 'Mend that and try again.');
  }
  const result = await operation.run(caller, parsed.data);
  if (operation.changes === 'rules')
    await (await import('../net/browser-link.ts')).refreshBrowsers(caller.machine);
  if (operation.changes) await caller.changed?.();
  return result;
}
