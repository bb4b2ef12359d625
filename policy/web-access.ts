import ipaddr from 'ipaddr.js';
import { parseAddress } from './address.ts';

/** What a research lets its agent fetch and search. */
export interface WebAccess {
  fetch: boolean;
  sites: 'all' | string[];
  /** Exact lines that were written without the human, to narrow the list. They open nothing internal. */
  publicOnly?: string[];
  askFetch: boolean;
  search: boolean;
  askSearch: boolean;
  connection: string | null;
}

export const OPEN_WEB: WebAccess = {
  fetch: true,
  sites: 'all',
  askFetch: false,
  search: true,
  askSearch: false,
  connection: null,
};

export const NO_WEB: WebAccess = { ...OPEN_WEB, fetch: false, search: false, sites: [] };

const INTERNAL_NAME = /^[^.]+$|\.(?:localhost|local|internal|lan|home\.arpa)$/;

export function isPublicIp(ip: string): boolean {
  if (!ipaddr.isValid(ip)) return false;
  const address = ipaddr.process(ip);
  const routed = address.kind() === 'ipv4' || address.match(ipaddr.parseCIDR('2000::/3'));
  return routed && address.range() === 'unicast';
}

/** Whether the name alone shows an internal host. What a name resolves to is checked on connecting. */
export function isInternalHost(host: string): boolean {
  const bare = host.replace(/^\[|\]$/g, '');
  return ipaddr.isValid(bare) ? !isPublicIp(bare) : INTERNAL_NAME.test(host);
}

/** Only an exact line of the allow-list opens an internal service. */
export function namesExactly(web: WebAccess, host: string): boolean {
  return web.sites !== 'all' && web.sites.includes(host) && web.publicOnly?.includes(host) !== true;
}

function lineCovers(line: string, host: string): boolean {
  return line === host || (line.startsWith('*.') && host.endsWith(line.slice(1)));
}

export function webRefusal(
  web: WebAccess,
  host: string,
): 'web-off' | 'not-on-allow-list' | 'private-address' | undefined {
  if (!web.fetch) return 'web-off';
  if (web.sites !== 'all' && !web.sites.some((line) => lineCovers(line, host))) return 'not-on-allow-list';
  return isInternalHost(host) && !namesExactly(web, host) ? 'private-address' : undefined;
}

export type LineProblem = 'scheme' | 'path' | 'port' | 'wildcard' | 'not-a-host';

const MAX_HOST_LENGTH = 253;

interface AllowList {
  sites: string[];
  problems: { line: number; text: string; problem: LineProblem }[];
}

function problemOf(name: string): LineProblem | undefined {
  if (name.includes('://')) return 'scheme';
  if (/[/?#\\]/.test(name)) return 'path';
  if (/^[^:]*:\d*$/.test(name)) return 'port';
  if (name.includes('*')) return 'wildcard';
  return /[\s@:[]/.test(name) || name.length > MAX_HOST_LENGTH ? 'not-a-host' : undefined;
}

/** `10.1` and `0x7f.1` are addresses to a URL parser, but seldom the ones that the writer meant. */
function isOddNumber(name: string, host: string): boolean {
  return ipaddr.isValid(host) && name.replace(/\.$/, '') !== host;
}

/** Reads one host a line, and says what is wrong with each line that is none. */
export function parseAllowList(text: string): AllowList {
  const sites = new Set<string>();
  const problems: AllowList['problems'] = [];
  text.split(/\r\n?|\n/).forEach((raw, index) => {
    const line = raw.trim();
    if (line === '') return;
    const prefix = line.startsWith('*.') ? '*.' : '';
    const name = line.slice(prefix.length);
    const host = parseAddress(name)?.host;
    const wildcardOnNumber = prefix !== '' && host !== undefined && ipaddr.isValid(host);
    const problem = problemOf(name) ?? (wildcardOnNumber ? 'wildcard' : undefined);
    if (host === undefined || problem || isOddNumber(name, host))
      problems.push({ line: index + 1, text: line, problem: problem ?? 'not-a-host' });
    else sites.add(prefix + host);
  });
  return { sites: [...sites], problems };
}

/** The same change as an agent may make it alone: a name that is new on the list opens nothing internal. */
export function withoutNewTrust(before: WebAccess, after: WebAccess): WebAccess {
  const isNewName = (line: string): boolean =>
    !line.startsWith('*.') && !isInternalHost(line) && !namesExactly(before, line);
  return { ...after, publicOnly: after.sites === 'all' ? [] : after.sites.filter(isNewName) };
}

/** Whether the change lets the agent do anything that it could not do before. */
export function widens(before: WebAccess, after: WebAccess): boolean {
  const isNew = (line: string): boolean => {
    if (namesExactly(before, line)) return false;
    // An exact line also opens a name that resolves to an internal address, which no wildcard does.
    if (!line.startsWith('*.') && namesExactly(after, line)) return true;
    return before.sites !== 'all' && !before.sites.some((old) => lineCovers(old, line));
  };
  return (
    (after.fetch && !before.fetch) ||
    (after.search && !before.search) ||
    (before.askFetch && !after.askFetch) ||
    (before.askSearch && !after.askSearch) ||
    (after.connection !== null && after.connection !== before.connection) ||
    (after.sites === 'all' ? before.sites !== 'all' : after.sites.some(isNew))
  );
}
