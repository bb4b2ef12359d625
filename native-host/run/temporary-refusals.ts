import { step, tell } from '../../policy/advice.ts';
import type { Advice } from '../../policy/advice.ts';

interface Kind {
  /** The codes of the refusals that are of this kind. */
  codes: string[];
  /** How they read where a command prints no code. */
  words: RegExp;
  /** An image that arrives afterwards shows that it is over. */
  brief?: true;
  /** What the human reads in the report. */
  reason: Advice;
}

/** What time, a new session, a running browser or the end of a Stop cures. No task waits for the human over one of these. */
const KINDS = {
  stopped: {
    codes: ['stopped'],
    words: /The human has stopped the agent/,
    reason: tell`You stopped the agent. The next run goes on, after: ${step('resume')}`,
  },
  'session-limit': {
    codes: ['session-limit'],
    words: /requests to .*, which is its limit/,
    reason: 'The session had made all its requests to the archive. The next run starts afresh.',
  },
  resting: {
    codes: ['resting', 'rate-limited'],
    words: /is being left in peace|the archive asks for a pause/,
    reason: 'The archive asked for a pause. A later run goes on.',
  },
  'hourly-limit': {
    codes: ['hourly-limit'],
    words: /all its requests for this hour/,
    reason: 'The archive had had all its requests for the hour. A later run goes on.',
  },
  pace: {
    codes: ['busy', 'pace', 'save-running'],
    words: /The next free slot for|too early for the pace|Another save is running/,
    brief: true,
    reason: 'The archive or the browser was busy with other work. The next run goes on.',
  },
  'out-of-time': {
    codes: ['out-of-time'],
    words: /before your shell ends the command/,
    brief: true,
    reason: 'A range of images was left half saved. The next run goes on.',
  },
  'tab-closed': {
    codes: ['tab-closed', 'taken-over'],
    words: /The tab was closed(?:,| or) taken over|The human has taken this tab over/,
    brief: true,
    reason: "The agent's tab was closed or taken over. The next run goes on.",
  },
  'not-painted': {
    codes: ['tab-hidden', 'window-minimised', 'not-painted'],
    words: /did not draw the tab/,
    brief: true,
    reason: 'The browser did not draw the tab. Keep the computer awake and its screen unlocked.',
  },
  'not-connected': {
    codes: ['no-browser', 'browser-gone', 'host-down'],
    words:
      /Browser extension is not connected|The browser was closed midway|No browser with the strom-guard extension|program on this computer does not answer/,
    brief: true,
    reason: tell`The browser is not connected. Start it, and see: ${step('doctor')}`,
  },
} satisfies Record<string, Kind>;

export type TemporaryRefusal = keyof typeof KINDS;

const kindOf = (refusal: TemporaryRefusal): Kind => KINDS[refusal];

export const isBrief = (refusal: TemporaryRefusal): boolean => kindOf(refusal).brief === true;
export const reasonOf = (refusal: TemporaryRefusal): Advice => kindOf(refusal).reason;

/** The codes in a refusal of the hook's, or in JSON, where the answer for a range may hold several. */
export function codesIn(said: string): string[] {
  return said.match(/(?<=\bstrom(?:-guard)? \()[a-z-]+(?=\):)|(?<="code": ?")[a-z-]+(?=")/g) ?? [];
}

export function temporaryRefusalIn(said: string): TemporaryRefusal | undefined {
  const codes = codesIn(said);
  return (Object.keys(KINDS) as TemporaryRefusal[]).find(
    (each) => kindOf(each).codes.some((code) => codes.includes(code)) || kindOf(each).words.test(said),
  );
}
