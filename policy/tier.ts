export const TIERS = ['allowed', 'restricted', 'unknown', 'manual', 'forbidden'] as const;
export type Tier = (typeof TIERS)[number];

/** `restricted` and `unknown` are equally strict. */
const STRICTNESS: Record<Tier, number> = { allowed: 0, restricted: 1, unknown: 1, manual: 2, forbidden: 3 };

export function isStricter(tier: Tier, than: Tier): boolean {
  return STRICTNESS[tier] > STRICTNESS[than];
}
