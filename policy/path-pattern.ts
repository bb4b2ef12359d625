/**
 * Matches a forbidden path: from the start of the text, with `*` for any run of characters, and as a
 * prefix unless the pattern ends in `$`. Everything else is literal, letter case included.
 *
 * Anyone may add a pattern, and the browser tries it on every request of a page. Taking each literal at
 * its first place leaves the most room for the rest, so no pattern can make this backtrack.
 */
export function matchesPattern(pattern: string, text: string): boolean {
  const anchored = pattern.endsWith('$');
  const [head = '', ...literals] = (anchored ? pattern.slice(0, -1) : pattern).split('*');
  if (!text.startsWith(head)) return false;
  if (literals.length === 0) return !anchored || text.length === head.length;

  const tail = anchored ? (literals.pop() ?? '') : '';
  let position = head.length;
  for (const literal of literals) {
    const found = text.indexOf(literal, position);
    if (found === -1) return false;
    position = found + literal.length;
  }
  return text.length - tail.length >= position && text.endsWith(tail);
}
