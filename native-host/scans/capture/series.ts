import { failureOf, StromError } from '../../../protocol/errors.ts';
import type { Failure } from '../../../protocol/errors.ts';
import type { Caller } from '../../research/caller.ts';
import type { Saved } from './saved.ts';
import type { Range } from './typed-range.ts';

/** What came of the images of one save. */
export interface Series {
  isRange: boolean;
  saved: Saved[];
  missing: string[];
  /** Why the first of the missing is. The others were not asked for. */
  failure: Failure | undefined;
}

function outOfTime(): StromError {
  return new StromError(
    'out-of-time',
    'The next image would not be in before your shell ends the command.',
    'Nothing is wrong; go on at once.',
  );
}

/**
 * Saves the images one after another. `filed` answers for one that is in already, also after a failure;
 * `take` gets one from the browser, and is not called again once it has failed.
 */
export async function saveSeries(
  { numbers, isRange }: Range,
  caller: Caller,
  steps: {
    filed?: (number: string) => Promise<Saved> | undefined;
    take: (number: string, caller: Caller) => Promise<Saved>;
  },
): Promise<Series> {
  const series: Series = { isRange, saved: [], missing: [], failure: undefined };
  let slowestMs = 0;

  async function take(number: string, place: string): Promise<Saved> {
    if (slowestMs > 0 && slowestMs > (caller.timeLeftMs?.() ?? Infinity)) throw outOfTime();
    const began = performance.now();
    const progress = (line: string): void =>
      caller.progress(isRange ? `Image ${number} (${place}): ${line}` : line);
    const saved = await steps.take(number, { ...caller, progress });
    slowestMs = Math.max(slowestMs, performance.now() - began);
    return saved;
  }

  for (const [index, number] of numbers.entries()) {
    const answer =
      steps.filed?.(number) ??
      (series.failure ? undefined : take(number, `${index + 1} of ${numbers.length}`));
    const saved = await answer?.catch((error: unknown) => void (series.failure ??= failureOf(error)));
    if (saved) series.saved.push(saved);
    else series.missing.push(number);
  }
  return series;
}
