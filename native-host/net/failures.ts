import { tell, waitForCheck } from '../../policy/advice.ts';
import type { Address } from '../../policy/address.ts';
import type { RobotsFailure } from '../../policy/robots.ts';
import type { Verdict } from '../../policy/verdict.ts';
import { excerpt } from '../../policy/words.ts';
import { messageOf, StromError, systemCode } from '../../protocol/errors.ts';

/** A refusal by the rules, for a caller that needs to know of which address. */
export class Denial extends StromError {
  readonly verdict: Verdict;

  constructor(verdict: Verdict) {
    super(verdict.code, verdict.reason, verdict.advice);
    this.verdict = verdict;
  }
}

/** The server answered, but not with what was asked for. */
export class BadStatus extends StromError {
  readonly status: number;

  constructor(address: Address, status: number) {
    const hint = status >= 500 ? 'The fault is on their side; try again later.' : 'Check the address.';
    super('http-status', `${excerpt(address.href, 200)} answered with status ${status}.`, hint);
    this.status = status;
  }
}

export function humanCheckAt({ host, href }: Address): StromError {
  return new StromError(
    'human-check',
    `${host} answered with a check for a human, which an agent never passes.`,
    tell`Try another source, or hand it to the human: ${waitForCheck(href)}`,
  );
}

export function loginAt({ href }: Address): StromError {
  return new StromError(
    'http-status',
    `${excerpt(href, 200)} asks for a login (status 401), so it is left alone for a day. The rest of the site stays open.`,
    tell`Try another source, or hand it to the human: ${waitForCheck(href)}`,
  );
}

/** The human's Stop gives its own refusal as the signal's reason. */
export function interrupted(signal: AbortSignal | undefined): StromError {
  if (signal?.reason instanceof StromError) return signal.reason;
  return new StromError('interrupted', 'It was stopped midway.', 'Run the same command again to go on.');
}

export function stopIfCancelled(signal: AbortSignal | undefined): void {
  if (signal?.aborted) throw interrupted(signal);
}

/** What kind of trouble kept an answer from coming. */
export function causeOf(error: unknown, signal?: AbortSignal): RobotsFailure {
  if (error instanceof StromError) return error.cause === undefined ? 'failed' : causeOf(error.cause, signal);
  const code = systemCode(error) ?? '';
  if (signal?.aborted === true || /^UND_ERR_\w+_TIMEOUT$|^ETIMEDOUT$/.test(code)) return 'time-out';
  if (/CERT|^UNABLE_TO_VERIFY|^INVALID_(?:CA|PURPOSE)$/.test(code)) return 'certificate';
  return /^(?:ENOTFOUND|ENODATA|EAI_\w+)$/.test(code) ? 'name' : 'connection';
}

export function unreachable(host: string, error: unknown, signal?: AbortSignal): StromError {
  if (error instanceof StromError) return error;
  if (signal?.reason instanceof StromError) return signal.reason;
  const late = causeOf(error, signal) === 'time-out';
  const words = late ? 'it took too long' : messageOf(error).trim().split('\n', 1).join('');
  const failure = new StromError(
    'unreachable',
    `${host} gave no whole answer (${words}).`,
    'Check the address, or try again later.',
  );
  return Object.assign(failure, { cause: error });
}
