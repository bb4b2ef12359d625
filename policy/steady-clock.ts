/** What the computer's clocks say at one moment, in ms. */
export interface Reading {
  /** The calendar clock, which people and time servers move. */
  wall: number;
  /** Exact and never set, but it restarts with the computer and may stand still in sleep. */
  monotonic: number;
  /** Runs on in sleep, but may be as coarse as a second. */
  uptime: number;
  /** Names this start of the computer, where the system tells. */
  boot: string;
}

/** A reading, and the ledger's time at that moment. */
export interface Anchor extends Reading {
  steady: number;
}

const UPTIME_GRAIN_MS = 2000;

/**
 * The ledger's time: it passes as real time does, whatever happens to the calendar clock. That
 * clock is trusted only to tell how long the computer was off, and then never to go backwards.
 */
export function steadyTime(anchor: Anchor, now: Reading): number {
  const sameBoot = now.boot === anchor.boot && now.monotonic >= anchor.monotonic;
  const elapsed = sameBoot
    ? Math.max(now.monotonic - anchor.monotonic, now.uptime - anchor.uptime - UPTIME_GRAIN_MS)
    : Math.max(now.uptime, now.wall - anchor.wall);
  return anchor.steady + elapsed;
}
