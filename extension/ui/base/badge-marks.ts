import type { Tier } from '../../../policy/tier.ts';

/** Each tier has a sign of its own, so that nobody has to tell the colours apart. */
export const BADGE_MARKS: Record<Tier, { sign: string; colour: string }> = {
  allowed: { sign: '✓', colour: '#1f6b45' },
  restricted: { sign: '!', colour: '#8a5700' },
  unknown: { sign: '?', colour: '#5c6056' },
  manual: { sign: 'M', colour: '#27547f' },
  forbidden: { sign: '✕', colour: '#a82c23' },
};

export const WAITING_COLOUR = '#5b4396';
