import { failureOf } from '../../protocol/errors.ts';
import type { Failure } from '../../protocol/errors.ts';
import { lineUnderOurName } from '../platform/our-name.ts';

/** There is no `allow`: it would skip the user's own permission check. To let a tool pass, say nothing. */
export interface Answer {
  permissionDecision?: 'deny' | 'ask';
  permissionDecisionReason?: string;
  additionalContext?: string;
}

function worded({ code, message, hint }: Failure): string {
  return lineUnderOurName(`strom (${code}): ${message} ${hint}`.trim(), process.env);
}

export function refuse(failure: Failure): Answer {
  return { permissionDecision: 'deny', permissionDecisionReason: worded(failure) };
}

export function askHuman(failure: Failure): Answer {
  return { permissionDecision: 'ask', permissionDecisionReason: worded(failure) };
}

export function advise(failure: Failure): Answer {
  return { additionalContext: worded(failure) };
}

export function closedBy(error: unknown): Failure {
  const failure = failureOf(error);
  return { ...failure, message: `${failure.message} Web tools are closed until this is mended.` };
}

/** In place of a question that nobody would see. */
export function refuseUnasked({ code, message }: Failure): Answer {
  const hint = 'Nobody can be asked in this run. Record it: strom task add "<what is needed>" --type request';
  return refuse({ code, message, hint });
}

export function answerText(eventName: string, answer: Answer): string {
  return `${JSON.stringify({ hookSpecificOutput: { hookEventName: eventName, ...answer } })}\n`;
}
