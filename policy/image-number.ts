/** The most images that one wait or download may name. */
export const MAX_IMAGES = 2000;

/** `040`, ` 9A` and `9a` as they are stored: `40`, `9a`. */
export function imageNumber(text: string): string | undefined {
  const [, digits, letters = ''] = /^(\d{1,6})([a-z]{0,2})$/i.exec(text.trim()) ?? [];
  return digits === undefined ? undefined : `${Number(digits)}${letters.toLowerCase()}`;
}

export function compareNumbers(one: string, other: string): number {
  return parseInt(one, 10) - parseInt(other, 10) || (one < other ? -1 : one > other ? 1 : 0);
}

type Numbers = { numbers: string[] } | { problem: 'not-a-number' | 'reversed' | 'too-many'; part: string };

/** The numbers and ranges of a list, each range with a plain hyphen. */
export function rangesIn(text: string): string[] {
  return text
    .split(/[-‐‑‒–—−]|\.\.|…/)
    .map((piece) => piece.trim())
    .join('-')
    .split(/[,;\s]+/)
    .filter(Boolean);
}

/** Reads numbers and ranges as people type them: `40–45`, `40, 42-44; 9a`. */
export function parseNumbers(text: string): Numbers {
  const numbers = new Set<string>();
  const parts = rangesIn(text);
  if (parts.length === 0) return { problem: 'not-a-number', part: text };

  for (const part of new Set(parts)) {
    const [, from, to] = /^(\d{1,6})-(\d{1,6})$/.exec(part) ?? [];
    if (from === undefined || to === undefined) {
      const single = imageNumber(part);
      if (single === undefined) return { problem: 'not-a-number', part };
      numbers.add(single);
    } else {
      if (Number(from) > Number(to)) return { problem: 'reversed', part };
      if (Number(to) - Number(from) >= MAX_IMAGES) return { problem: 'too-many', part };
      for (let number = Number(from); number <= Number(to); number++) numbers.add(String(number));
    }
    if (numbers.size > MAX_IMAGES) return { problem: 'too-many', part };
  }
  return { numbers: [...numbers].sort(compareNumbers) };
}

/** The reverse: `40-42, 45, 9a`. */
export function formatNumbers(numbers: readonly string[]): string {
  const runs: [first: string, last: string][] = [];
  for (const number of [...numbers].sort(compareNumbers)) {
    const run = runs.at(-1);
    const follows = run && /^\d+$/.test(run[1]) && number === String(Number(run[1]) + 1);
    if (follows) run[1] = number;
    else runs.push([number, number]);
  }
  return runs.map(([first, last]) => (first === last ? first : `${first}-${last}`)).join(', ');
}
