import robotsParser from 'robots-parser';
import type { Address } from './address.ts';
import type { Reservation } from './reservation.ts';
import { pathReadings } from './spellings.ts';

/** Why a robots.txt could not be read. */
export type RobotsFailure =
  'certificate' | 'name' | 'time-out' | 'connection' | 'server' | 'check' | 'redirect' | 'failed';

/** What a robots.txt asks of us. What a site's other answers ask takes the same form. */
export interface Robots {
  closesSite: boolean;
  namesAiAgent: boolean;
  /** What closes the site, if it is no `Disallow`. */
  reservation?: Reservation;
  /** The site turned our client away with a check for a human. */
  challenges?: true;
  crawlDelaySeconds: number;
  /**
   * For each name that binds us, its `Allow: …` and `Disallow: …` lines in the spelling of
   * `canonicalEscapes`, without the rule that closes the whole site.
   */
  pathRules: string[];
}

export const NO_ROBOTS: Robots = {
  closesSite: false,
  namesAiAgent: false,
  crawlDelaySeconds: 0,
  pathRules: [],
};

/** The parser takes a step for each character of a rule with `*` times each one of the address. */
const MOST_STEPS = 200_000_000;

/** Spells a string of bytes so that two spellings which RFC 9309 holds equal are the same text. */
export function canonicalEscapes(bytes: string): string {
  return bytes.replace(/%([0-9a-f]{2})|[^\w\-.~/?&=;:@!$*+,()%]/gi, (match, hex: string | undefined) => {
    const byte = hex === undefined ? match.charCodeAt(0) : parseInt(hex, 16);
    const character = String.fromCharCode(byte);
    return /[\w\-.~]/.test(character) ? character : `%${byte.toString(16).toUpperCase().padStart(2, '0')}`;
  });
}

export function disallows(rule: string): boolean {
  return rule.startsWith('Disallow');
}

export function patternOf(rule: string): string {
  return rule.slice(rule.indexOf(' ') + 1);
}

/** Letter case matters, as the RFC says; stray slashes do not. A literal `*` or `$` goes by its escape. */
function spellingsOf({ path, query }: Address): string[] {
  const isFolder = /(?:[/\\]|%2f|%5c)$/i.test(path);
  const readings = pathReadings(path)
    .filter((reading) => reading === '/' || reading.endsWith('/') === isFolder)
    .map((reading) => reading.replace(/[^ -~]+/gu, (run) => encodeURIComponent(run)));
  const spellings = [path, ...readings].map((each) =>
    canonicalEscapes(each + query)
      .replaceAll('*', '%2A')
      .replaceAll('$', '%24'),
  );
  return [...new Set(spellings)].filter((text) => text !== '/robots.txt');
}

/** The rules that begin as the text does and ask for nothing that it lacks. The parser is spared the rest. */
function rulesAbout(text: string, lines: string): string[] {
  const start = Array.from(text.slice(0, 32)).reduceRight(
    (rest, character) => `(?:$|[*$]|[${character}]${rest})`,
    '',
  );
  const alike = lines.match(new RegExp(`^\\w+: ${start}.*`, 'gm')) ?? [];
  const literalsOf = (rule: string): string[] => patternOf(rule).split(/[*$]/);
  return alike.filter((rule) => literalsOf(rule).every((literal) => text.includes(literal)));
}

/** The parser would tidy a path, and drop a last `?`. It takes a query as it is, so it is given one. */
function disallowingRule(rules: string[], text: string): string | undefined {
  const file = ['User-agent: *', ...rules.map((rule) => rule.replace(' ', ' /?'))].join('\n');
  const rule = rules[robotsParser('/robots.txt', file).getMatchingLineNumber(`/?${text}`) - 2];
  return rule !== undefined && disallows(rule) ? rule : undefined;
}

/** The pattern that closes this one address. Rules that would take too long to try count as closing it. */
export function robotsClosingRule(robots: Robots, address: Address): string | undefined {
  if (robots.pathRules.length === 0) return undefined;
  let steps = 0;
  for (const text of spellingsOf(address)) {
    for (const lines of robots.pathRules) {
      const rules = rulesAbout(text, lines);
      const suspect = rules.find(disallows);
      if (suspect === undefined) continue;
      for (const rule of rules) steps += text.length * (rule.includes('*') ? rule.length : 1);
      const closing = steps > MOST_STEPS ? suspect : disallowingRule(rules, text);
      if (closing !== undefined) return patternOf(closing);
    }
  }
  return undefined;
}
