import robotsParser from 'robots-parser';
import aiAgents from '../../assets/ai-agents.json';
import { closesWholeSite } from '../../policy/forbidden-path.ts';
import { canonicalEscapes, disallows, patternOf } from '../../policy/robots.ts';
import type { Robots } from '../../policy/robots.ts';

/** RFC 9309 asks for at least 500 KiB. What follows is not read. */
export const ROBOTS_MAX_BYTES = 512 * 1024;

/** A longer `Crawl-delay` counts as this, the longest that a site ever rests. */
const LONGEST_DELAY_SECONDS = 24 * 60 * 60;

const CLAUDE_NAMES = ['claude-user', 'claudebot', 'claude-code', 'claude-web', 'anthropic-ai'];
const DIRECTIVE = /^[ \t]*(user-agent|allow|disallow|crawl-delay)[ \t]*[: \t][\0- ]*([^#]*[^\0- #])?/i;

type Directive = [key: string, value: string];

/** One character a byte, so that a file in any encoding keeps its bytes. */
function directivesOf(file: Buffer): Directive[] {
  const start = file.subarray(0, ROBOTS_MAX_BYTES);
  const utf16 = { fffe: 'utf-16le', feff: 'utf-16be' }[start.toString('hex', 0, 2)];
  const bytes = utf16 ? Buffer.from(new TextDecoder(utf16).decode(start)) : start;
  const lines = bytes
    .toString('latin1')
    .replace(/^\xEF(?:\xBB\xBF?)?/, '')
    .split(/\r\n?|\n/);
  // Half an `Allow` line would open more than its author meant.
  if (file.length > ROBOTS_MAX_BYTES) lines.pop();
  return lines.flatMap((line): Directive[] => {
    const [, key, value = ''] = DIRECTIVE.exec(line) ?? [];
    return key === undefined ? [] : [[key.toLowerCase(), value]];
  });
}

/** The name on a `User-agent` line, if it is one that may bind us. */
function ourNameIn(value: string): string | undefined {
  const name = /^(?:\*(?=\s|$)|[a-z_-]*)/.exec(value.toLowerCase().replace('strom-guard', 'strom'))?.[0];
  return ['*', 'strom', ...CLAUDE_NAMES].find((ours) => ours === name);
}

/** The parser hides its groups, and ends one at a `Crawl-delay`, which RFC 9309 does not allow for rules. */
function rulesByName(directives: Directive[]): Map<string, Set<string>> {
  const byName = new Map<string, Set<string>>();
  const group = new Set<Set<string>>();
  let takesNames = true;
  for (const [key, value] of directives) {
    if (key === 'user-agent') {
      if (!takesNames) group.clear();
      takesNames = true;
      const name = ourNameIn(value);
      if (name === undefined) continue;
      const rules = byName.get(name) ?? new Set();
      byName.set(name, rules);
      group.add(rules);
    } else if (key !== 'crawl-delay') {
      takesNames = false;
      const pattern = canonicalEscapes(value).replace(/\$(?!$)/g, '%24');
      if (pattern === '') continue;
      for (const rules of group) rules.add(`${key === 'allow' ? 'Allow' : 'Disallow'}: ${pattern}`);
    }
  }
  return byName;
}

/** The parser works through every name of a group for every line of it, so it is given each of ours once. */
function crawlDelayOf(directives: Directive[], names: string[]): number {
  const named = new Set<string>();
  const lines = directives.map(([key, value]) => {
    if (key !== 'user-agent') {
      named.clear();
      return `Crawl-delay: ${key === 'crawl-delay' ? parseFloat(value.replace(',', '.')) : 'none'}`;
    }
    const name = ourNameIn(value) ?? '';
    const line = `User-agent: ${named.has(name) ? '' : name}`;
    named.add(name);
    return line;
  });
  const parsed = robotsParser('/robots.txt', lines.join('\n'));
  return Math.max(0, ...names.map((name) => parsed.getCrawlDelay(name) ?? 0));
}

function isWholeClosure(rules: string[]): boolean {
  return (
    rules.some((rule) => disallows(rule) && closesWholeSite(patternOf(rule))) &&
    rules.every((rule) => disallows(rule) || patternOf(rule).startsWith('/robots.txt'))
  );
}

/** Our own group binds us, or else the one for everyone; and so does each that names Claude. */
export function readRobots(file: Buffer): Robots {
  const directives = directivesOf(file);
  const byName = rulesByName(directives);
  const names = [byName.has('strom') ? 'strom' : '*', ...CLAUDE_NAMES.filter((name) => byName.has(name))];
  const lists = names.map((name) => [...(byName.get(name) ?? [])]);
  const agents = directives.flatMap(([key, value]) => (key === 'user-agent' ? value.toLowerCase() : []));
  const named = new Set(agents.flatMap((agent) => [agent, agent.split('/', 1)[0]]));

  const pathRules = lists
    .map((rules) =>
      isWholeClosure(rules) ? rules.filter((rule) => !closesWholeSite(patternOf(rule))) : rules,
    )
    .filter((rules) => rules.some(disallows));
  return {
    closesSite: lists.some(isWholeClosure),
    namesAiAgent: [...CLAUDE_NAMES, ...aiAgents.names].some((name) => named.has(name.toLowerCase())),
    crawlDelaySeconds: Math.min(crawlDelayOf(directives, names), LONGEST_DELAY_SECONDS),
    pathRules: [...new Set(pathRules.map((rules) => rules.join('\n')))],
  };
}
