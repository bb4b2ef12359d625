/** As much of a list as fits in a message to the browser. */
export function firstOf<Each, Shown>(
  all: readonly Each[],
  most: number,
  shown: (each: Each) => Shown,
): { first: Shown[]; total: number } {
  return { first: all.slice(0, most).map(shown), total: all.length };
}
