/** How much one tab may ask of archives by itself: so many at once, then so many a second. */
export const BURSTS = {
  /** Images, tiles, styles and scripts. A viewer at full tilt asks for a few hundred. */
  parts: { atOnce: 600, perSecond: 30 },
  /** Fetches and frames that are no pictures, with which a script could read page after page. */
  data: { atOnce: 60, perSecond: 2 },
};

export interface Allowance {
  left: number;
  at: number;
}

/** The allowance after one more request, or undefined if that request is one too many. */
export function spend(
  kind: keyof typeof BURSTS,
  before: Allowance | undefined,
  now: number,
): Allowance | undefined {
  const { atOnce, perSecond } = BURSTS[kind];
  const left = before
    ? Math.min(atOnce, before.left + (perSecond * Math.max(0, now - before.at)) / 1000)
    : atOnce;
  return left >= 1 ? { left: left - 1, at: now } : undefined;
}
