export const TIERS = ['allowed', 'restricted', 'unknown', 'manual', 'forbidden'] as const;
export type Tier = (typeof TIERS)[number];

/** `restricted` and `unknown` are equally strict. */
const STRICTNESS: Record<Tier, number> = { allowed: 0, restricted: 1, unknown: 1, manual: 2, forbidden: 3 };

export function isStricter(tier: Tier, than: Tier): boolean {
  return STRICTNESS[tier] > STRICTNESS[than];
}

/** What each tier means, for a reader who has never seen the rules. */
export const TIER_MEANING: Record<Tier, string> = {
  allowed: 'The agent may read pages and save images, at the pace the archive sets.',
  restricted: 'The archive limits automatic use. Images need your permission.',
  unknown:
    'The terms of this archive are not known, so it counts as restricted. Images need your permission.',
  manual: 'The agent stays out. You save the images by hand.',
  forbidden: 'The archive forbids automatic access. The agent stays out.',
};
