import { STOPPED } from '../../policy/stop.ts';
import { errorOf } from '../../protocol/errors.ts';
import { isStopped } from '../store/stop.ts';
import type { Caller } from './caller.ts';

const LOOK_EVERY_MS = 100;

/** Does long work for a caller whose signal is also given by the human's Stop, with that refusal as its reason. */
export async function untilStopped<Result>(
  caller: Caller,
  work: (caller: Caller) => Promise<Result>,
): Promise<Result> {
  const { home } = caller.machine;
  const stopping = new AbortController();
  const timer = setInterval(() => isStopped(home) && stopping.abort(errorOf(STOPPED)), LOOK_EVERY_MS).unref();
  const stop = stopping.signal;
  try {
    return await work({
      ...caller,
      stop,
      signal: caller.signal ? AbortSignal.any([caller.signal, stop]) : stop,
    });
  } finally {
    clearInterval(timer);
  }
}
