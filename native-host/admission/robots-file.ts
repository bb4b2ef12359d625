import aiAgents from '../../assets/ai-agents.json';
import { closesWholeSite } from '../../policy/forbidden-path.ts';
import { aiInputOf, CLAUDE_NAMES } from '../../policy/reservation.ts';
import { canonicalEscapes, disallows, patternOf } from '../../policy/robots.ts';
import type { Robots } from '../../policy/robots.ts';

/** RFC 9309 asks for at least 500 KiB. What follows is not read. */
export const ROBOTS_MAX_BYTES = 512 * 1024;

/** A longer `Crawl-delay` counts as this, the longest that a site ever rests. */
const LONGEST_DELAY_SECONDS = 24 * 60 * 60;

const DIRECTIVE =
  /^[ \t]*(user-agent|allow|disallow|crawl-delay|content-signals?)[ \t]*[: \t][\0- ]*([^#]*[^\0- #])?/i;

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

function patternIn(value: string): string {
  return canonicalEscapes(value).replace(/\$(?!$)/g, '%24');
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
    } else if (key === 'allow' || key === 'disallow') {
      takesNames = false;
      const pattern = patternIn(value);
      if (pattern === '') continue;
      for (const rules of group) rules.add(`${key === 'allow' ? 'Allow' : 'Disallow'}: ${pattern}`);
    }
  }
  return byName;
}

/** The lines that stand under a name, each with whether it does: false for those above every group. */
function linesFor(directives: Directive[], name: string): [...Directive, named: boolean][] {
  let named: boolean | undefined;
  let takesNames = false;
  return directives.flatMap(([key, value]): [...Directive, boolean][] => {
    if (key === 'user-agent') named = (takesNames && named === true) || ourNameIn(value) === name;
    takesNames = key === 'user-agent';
    return takesNames || named === false ? [] : [[key, value, named === true]];
  });
}

/** Of all the delays that bind us, the longest. */
function crawlDelayOf(directives: Directive[], names: string[]): number {
  return names
    .flatMap((name) => linesFor(directives, name))
    .filter(([key, , named]) => named && key === 'crawl-delay')
    .reduce((longest, [, value]) => Math.max(longest, parseFloat(value.replace(',', '.')) || 0), 0);
}

/** `Content-Signal: [path] ai-input=…` as rules on paths. One above every group is meant for all. */
function signalRules(directives: Directive[], name: string): string[] {
  const verdicts = new Map<string, 'Allow' | 'Disallow'>();
  for (const [key, value] of linesFor(directives, name)) {
    const word = key.startsWith('content-signal') ? aiInputOf(value) : undefined;
    if (word === undefined) continue;
    const pattern = patternIn(/^\/\S*/.exec(value)?.[0] ?? '/');
    if (word === 'no') verdicts.set(pattern, 'Disallow');
    else if (!verdicts.has(pattern)) verdicts.set(pattern, 'Allow');
  }
  return [...verdicts].map(([pattern, verdict]) => `${verdict}: ${pattern}`);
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

  const signals = names.map((name) => signalRules(directives, name));
  const reserved = signals.some(isWholeClosure);

  const pathRules = [...lists, ...signals]
    .map((rules) =>
      isWholeClosure(rules) ? rules.filter((rule) => !closesWholeSite(patternOf(rule))) : rules,
    )
    .filter((rules) => rules.some(disallows));
  return {
    closesSite: reserved || lists.some(isWholeClosure),
    ...(reserved && { reservation: 'content-signal' }),
    namesAiAgent:
      reserved || [...CLAUDE_NAMES, ...aiAgents.names].some((name) => named.has(name.toLowerCase())),
    crawlDelaySeconds: Math.min(crawlDelayOf(directives, names), LONGEST_DELAY_SECONDS),
    pathRules: [...new Set(pathRules.map((rules) => rules.join('\n')))],
  };
}
