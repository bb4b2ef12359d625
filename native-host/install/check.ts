import type { Advice } from '../../policy/advice.ts';
import { failureOf } from '../../protocol/errors.ts';

/** One thing that set-up did, or that `doctor` looked at. */
export interface Check {
  name: string;
  ok: boolean;
  /** A stable code for what was found. */
  state?: string;
  /** Worth knowing, but nothing is broken. */
  note?: true;
  message: string;
  hint: Advice;
}

export const fine = (name: string, message: string): Check => ({
  name,
  ok: true,
  state: 'ok',
  message,
  hint: '',
});

export function broken(name: string, state: string, message: string, hint: Advice): Check {
  return { name, ok: false, state, message, hint };
}

export function note(name: string, state: string, message: string, hint: Advice = ''): Check {
  return { name, ok: true, state, note: true, message, hint };
}

export function failed(name: string, error: unknown): Check {
  const { code, message, hint } = failureOf(error);
  return broken(name, code, message, hint);
}

/** A failure becomes one line, so that the other checks still run. */
export function attempt(name: string, look: () => Check): Check {
  try {
    return look();
  } catch (error) {
    return failed(name, error);
  }
}
