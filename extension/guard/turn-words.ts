import type { Failure } from '../../protocol/errors.ts';

export const WAITS_FOR_TURN: Failure = {
  code: 'pace',
  message: "What was last asked of this page waits for its turn at the archive's pace, and is not shown yet.",
  hint: 'Do nothing in this tab meanwhile: it comes by itself.',
};

export const TURN_GIVEN_UP: Failure = {
  code: 'superseded',
  message: 'The page no longer asks for this.',
  hint: 'Try again.',
};

export const PAGE_GAVE_UP: Failure = {
  code: 'pace',
  message: "The page gave it up while it waited for its turn at the archive's pace.",
  hint: 'What the page says now is not the archive’s answer. Let a whole gap of the pace pass, and do it again.',
};

export const TOO_MANY_TURNS: Failure = {
  code: 'burst',
  message: 'Too many requests wait for their turn already.',
  hint: 'Ask for one thing at a time.',
};

/** An agent that took the old content for the answer would report that nothing was found. */
export function missedTurn({ code, message, hint }: Failure): Failure {
  return {
    code,
    message: `A request of the last click, key or script was not sent, so the page may still show what it showed before. ${message}`,
    hint,
  };
}
