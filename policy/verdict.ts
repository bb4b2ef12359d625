import type { Advice } from './advice.ts';
import type { Source } from './site-profile.ts';
import type { Tier } from './tier.ts';

export const WAYS = ['fetch', 'browser', 'download'] as const;
export type Way = (typeof WAYS)[number];

export type Outcome = 'allow' | 'wait' | 'ask' | 'deny';

export const VERDICT_CODES = [
  'stopped',
  'bad-address',
  'bridge',
  'web-off',
  'not-on-allow-list',
  'private-address',
  'robots-file',
  'terms-page',
  'terms-limit',
  'forbidden',
  'refused-client',
  'forbidden-path',
  'manual-only',
  'browser-only',
  'needs-permission',
  'robots-path',
  'image-by-fetch',
  'resting',
  'hourly-limit',
  'busy',
  'session-limit',
  'pace',
  'confirm',
  'ok',
] as const;
export type VerdictCode = (typeof VERDICT_CODES)[number];

/** What a row of the decision says, before it is put into words. */
export interface Ruling {
  outcome: Outcome;
  code: VerdictCode;
  /** The pattern that closed the path. */
  rule?: string;
  /** For a request that may go: how long until its slot. */
  waitMs?: number;
  /** For a request that may go: the gap that it keeps to the one before. */
  gapMs?: number;
  /** For a refusal that passes: how long until it is worth asking again. */
  retryInMs?: number;
  /** The human is to be asked as well, once the wait is over. */
  confirm?: boolean;
  crowded?: boolean;
}

export interface Verdict extends Ruling {
  url: string;
  way: Way;
  /** The name under which the request is counted; empty for what is no web address. */
  site: string;
  tier: Tier;
  browserOnly: boolean;
  source: Source;
  reason: string;
  advice: Advice;
}

/** Refusals that time alone ends. */
export function isTemporary(code: string): boolean {
  return ['resting', 'hourly-limit', 'busy', 'terms-limit'].includes(code);
}
