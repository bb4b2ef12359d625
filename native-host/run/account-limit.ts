const FIRST_MARGIN_MS = 1000;
const LONGEST_MARGIN_MS = 10 * 60 * 1000;

/**
 * When to try again after the account's limit was met so many times in a row. The margin grows, because
 * our clock may be ahead of the server's, and then the reset lies in the past each time.
 */
export function retryTime(resetsAt: number, now: number, inARow: number): number {
  return Math.max(resetsAt, now) + Math.min(FIRST_MARGIN_MS * 4 ** (inARow - 1), LONGEST_MARGIN_MS);
}

/** A moment as the human's clock shows it. */
export function clockTime(ms: number): string {
  return new Date(ms).toLocaleString('en-GB', { dateStyle: 'medium', timeStyle: 'short' });
}
