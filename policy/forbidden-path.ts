import type { Address } from './address.ts';
import { matchesPattern } from './path-pattern.ts';
import { decodeEscapes, decodings, pathReadings } from './spellings.ts';

function fold(text: string): string {
  return text.normalize('NFC').toLowerCase();
}

/** A server reads the keys of a query in any order, so each key of the pattern is sought on its own. */
function matchesInAnyOrder(pattern: string, path: string, query: string): boolean {
  const mark = pattern.indexOf('?');
  if (mark === -1 || query === '') return false;
  if (!matchesPattern(`${pattern.slice(0, mark)}$`, path)) return false;

  const given = query.slice(1).split(/[&;]/);
  const wanted = pattern.slice(mark + 1).split('&');
  return wanted.every((part, index) =>
    given.some((pair) => matchesPattern(index === wanted.length - 1 ? part : `${part}$`, pair)),
  );
}

/** The first pattern that closes the address under any spelling a server may accept. */
export function forbiddingPattern(patterns: readonly string[], address: Address): string | undefined {
  if (patterns.length === 0) return undefined;
  const paths = pathReadings(address.path).map(fold);
  const queries = decodings(address.query).map(fold);

  return patterns.find((written) => {
    const pattern = fold(decodeEscapes(written));
    return paths.some(
      (path) =>
        matchesPattern(pattern, path) ||
        queries.some(
          (query) => matchesPattern(pattern, path + query) || matchesInAnyOrder(pattern, path, query),
        ),
    );
  });
}

export function closesWholeSite(pattern: string): boolean {
  return /^(?:\/\**|\/?\*+\$?)$/.test(pattern);
}
