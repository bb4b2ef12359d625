import { ADD_REQUEST, tell } from '../../policy/advice.ts';
import { wordedHere } from '../platform/our-name.ts';
import { failureOf } from '../../protocol/errors.ts';
import type { Failure } from '../../protocol/errors.ts';

/** There is no `allow`: it would skip the user's own permission check. To let a tool pass, say nothing. */
export interface Answer {
  permissionDecision?: 'deny' | 'ask';
  permissionDecisionReason?: string;
  additionalContext?: string;
}

function said({ code, message, hint }: Failure): string {
  return `strom (${code}): ${message} ${wordedHere(hint, process.env)}`.trim();
}

export function refuse(failure: Failure): Answer {
  return { permissionDecision: 'deny', permissionDecisionReason: said(failure) };
}

export function askHuman(failure: Failure): Answer {
  return { permissionDecision: 'ask', permissionDecisionReason: said(failure) };
}

export function advise(failure: Failure): Answer {
  return { additionalContext: said(failure) };
}

export function closedBy(error: unknown): Failure {
  const failure = failureOf(error);
  return { ...failure, message: `${failure.message} Web tools are closed until this is mended.` };
}

/** In place of a question that nobody would see. */
export function refuseUnasked({ code, message }: Failure): Answer {
  const hint = tell`Nobody can be asked in this run. Record it: ${ADD_REQUEST}`;
  return refuse({ code, message, hint });
}

export function answerText(eventName: string, answer: Answer): string {
  return `${JSON.stringify({ hookSpecificOutput: { hookEventName: eventName, ...answer } })}\n`;
}
