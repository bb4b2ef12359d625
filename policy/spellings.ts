/** Proxies and servers may each decode once, so an escaped escape can reach a closed path. */
const DECODING_ROUNDS = 3;

/** Decodes the well-formed escapes and leaves a malformed one as it stands. */
export function decodeEscapes(text: string): string {
  if (!text.includes('%')) return text;
  const utf8 = new TextDecoder();
  return text.replace(/(?:%[0-9a-f]{2})+/gi, (run) =>
    utf8.decode(Uint8Array.from(run.slice(1).split('%'), (hex) => parseInt(hex, 16))),
  );
}

/** The text itself, and what it becomes with each round of decoding. */
export function decodings(text: string): string[] {
  const stages = [text];
  for (let round = 0, last = text; round < DECODING_ROUNDS; round++) {
    last = decodeEscapes(last);
    stages.push(last);
  }
  return [...new Set(stages)];
}

function withoutTrailingDots(segment: string): string {
  let end = segment.length;
  while (end > 0 && '. '.includes(segment.charAt(end - 1))) end--;
  return segment.slice(0, end) || segment;
}

function resolveDots(segments: string[]): string[] {
  const resolved: string[] = [];
  for (const segment of segments) {
    if (segment === '..') resolved.pop();
    else if (segment !== '.') resolved.push(segment);
  }
  return resolved;
}

/**
 * Every path that a server may take this one for. Servers stop at different steps of tidying, so
 * each step's result is kept.
 */
export function pathReadings(path: string): string[] {
  const readings = decodings(path).flatMap((decoded) => {
    const segments = decoded
      .split(/[/\\]/)
      .map((segment) => withoutTrailingDots(segment.split(';', 1)[0] ?? ''))
      .filter((segment) => segment !== '');
    const tidied = [segments, resolveDots(segments)].map((parts) => `/${parts.join('/')}`);
    return [decoded, ...tidied, ...tidied.map((text) => (text === '/' ? text : `${text}/`))];
  });
  return [...new Set(readings)];
}
