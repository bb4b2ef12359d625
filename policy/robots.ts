import type { Address } from './address.ts';
import { closesWholeSite } from './forbidden-path.ts';
import { matchesPattern } from './glob.ts';
import { canonicalEscapes, parseRobotsFile } from './robots-file.ts';
import type { RobotsFile, RobotsGroup, RobotsRule } from './robots-file.ts';
import { pathReadings } from './spellings.ts';

const OWN_NAMES = ['strom', 'strom-guard'];
const CLAUDE_NAMES = ['claude-user', 'claudebot', 'claude-code', 'claude-web', 'anthropic-ai'];

/** A longer `Crawl-delay` counts as this, the longest that a site ever rests. */
const LONGEST_DELAY_SECONDS = 24 * 60 * 60;

/** What a robots.txt asks of us. */
export interface Robots {
  closesSite: boolean;
  namesAiAgent: boolean;
  crawlDelaySeconds: number;
  /** One list for each name that binds us, without the rule that closes the whole site. */
  pathRules: RobotsRule[][];
}

export const NO_ROBOTS: Robots = {
  closesSite: false,
  namesAiAgent: false,
  crawlDelaySeconds: 0,
  pathRules: [],
};

function naming(file: RobotsFile, names: string[]): RobotsGroup[] {
  return file.groups.filter((group) => group.agents.some((agent) => names.includes(agent)));
}

/** The groups that bind a crawler of these names: its own, else those for everyone. */
export function groupsFor(file: RobotsFile, names: string[]): RobotsGroup[] {
  const own = naming(file, names);
  return own.length > 0 ? own : naming(file, ['*']);
}

function isWholeClosure(rules: RobotsRule[]): boolean {
  return (
    rules.some((rule) => !rule.allow && closesWholeSite(rule.pattern)) &&
    !rules.some((rule) => rule.allow && !rule.pattern.startsWith('/robots.txt'))
  );
}

export function readRobots(bytes: Uint8Array, aiAgentNames: readonly string[]): Robots {
  const file = parseRobotsFile(bytes);
  const binding = [groupsFor(file, OWN_NAMES), ...CLAUDE_NAMES.map((name) => naming(file, [name]))];
  const lists = binding.map((groups) => groups.flatMap((group) => group.rules));
  const delay = binding.flat().reduce((longest, group) => Math.max(longest, group.crawlDelaySeconds), 0);
  const named = new Set([...file.named].flatMap((value) => [value, value.split('/', 1)[0]]));

  return {
    closesSite: lists.some(isWholeClosure),
    namesAiAgent: [...CLAUDE_NAMES, ...aiAgentNames].some((name) => named.has(name.toLowerCase())),
    crawlDelaySeconds: Math.min(delay, LONGEST_DELAY_SECONDS),
    pathRules: lists
      .map((rules) =>
        isWholeClosure(rules) ? rules.filter((rule) => !closesWholeSite(rule.pattern)) : rules,
      )
      .filter((rules) => rules.some((rule) => !rule.allow)),
  };
}

/** RFC 9309: the longest matching rule decides, and `Allow` wins a tie. */
export function disallowingRule(rules: readonly RobotsRule[], pathAndQuery: string): string | undefined {
  if (pathAndQuery === '/robots.txt') return undefined;
  const text = canonicalEscapes(pathAndQuery);
  // A rule can name a literal `*` or `$` only by its escape.
  const literal = text.replaceAll('*', '%2A').replaceAll('$', '%24');

  let best: RobotsRule | undefined;
  for (const rule of rules) {
    const lead = rule.pattern.length - (best?.pattern.length ?? -1);
    if (lead < 0 || (lead === 0 && !rule.allow)) continue;
    if (matchesPattern(rule.pattern, text) || (literal !== text && matchesPattern(rule.pattern, literal))) {
      best = rule;
    }
  }
  return best && !best.allow ? best.pattern : undefined;
}

/** The rule that closes this one address. Letter case matters, as the RFC says; stray slashes do not. */
export function robotsClosingRule(robots: Robots, address: Address): string | undefined {
  if (robots.pathRules.length === 0) return undefined;
  const isFolder = /(?:[/\\]|%2f|%5c)$/i.test(address.path);
  const readings = pathReadings(address.path)
    .filter((path) => path === '/' || path.endsWith('/') === isFolder)
    .map((path) => path.replace(/[^ -~]+/gu, (run) => encodeURIComponent(run)));

  for (const path of new Set([address.path, ...readings])) {
    for (const rules of robots.pathRules) {
      const rule = disallowingRule(rules, path + address.query);
      if (rule !== undefined) return rule;
    }
  }
  return undefined;
}
