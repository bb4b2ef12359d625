import { isLoopback, parseAddress } from './address.ts';
import type { Address } from './address.ts';
import { decodeEscapes } from './spellings.ts';

const DEEPEST_CHAIN = 3;

/** Services that fetch the address which they are given. A search engine or a stored copy does not. */
const FETCHES_FOR_OTHERS =
  /proxy|(?:^|\.)(?:translated?|cors[\w-]*|reader)\.|(?:^|\.)(?:jina\.ai|12ft\.io|allorigins\.win|weserv\.nl|wsrv\.nl|microlink\.io|thum\.io|markdown\.new|firecrawl\.dev|scraperapi\.com|scrapingbee\.com|zenrows\.com|view\.officeapps\.live\.com|urltomarkdown\.\w+\.com|translatetheweb\.com|oclc\.org|openathens\.net)$/;
/** A translator or a library puts the archive's name in front of its own. */
const NAME_IN_FRONT = /^(.+?)\.(?:translate\.goog$|[\w-]*proxy[\w-]*\.|[\w-]+\.idm\.oclc\.org$)/;
const IN_PATH = /^\/(?:.*?\/)??(https?:\/.*)|^\/([\w-]+(?:\.[\w-]+)+(?:\/.*)?)$/i;
const IN_QUERY = /[?&](?:(?:u|q?url|uri|src|a|quest|target)=|(?=https?(?::|%3a)))([^&]+)/gi;

/** These fetch on one of their pages only. The others show what they have stored. */
function fetchesHere({ host, path, query }: Address): boolean {
  if (host === 'web.archive.org') return path.startsWith('/save');
  if (host === 'docs.google.com' || host === 'drive.google.com') return /^\/(?:viewer|gview)/.test(path);
  return (
    host.startsWith('archive.') &&
    /^archive\.(?:ph|today|is|md|li|vn|fo)$/.test(host) &&
    (path.startsWith('/submit') || query.includes('run=1'))
  );
}

function namedBy(address: Address): string[] {
  const { host, path, query } = address;
  if (isLoopback(host) || !(fetchesHere(address) || FETCHES_FOR_OTHERS.test(host))) return [];
  const front = NAME_IN_FRONT.exec(host)?.[1];
  const dotted = front?.replace(/--?/g, (dashes) => (dashes === '-' ? '.' : '-'));
  const [, whole, bare] = IN_PATH.exec(decodeEscapes(path)) ?? [];
  return [
    ...[front, dotted].flatMap((name) => (name ? name + path : [])),
    ...[whole, bare].flatMap((inner) => (inner ? inner + query : [])),
    ...[...query.matchAll(IN_QUERY)].slice(0, 5).map(([, value = '']) => decodeEscapes(value)),
  ];
}

/** The addresses that a reader, a translator or a library's proxy would request when asked for this one. */
export function addressesBehind(url: string, depth = 0): string[] {
  const address = depth < DEEPEST_CHAIN ? parseAddress(url) : undefined;
  return (address ? namedBy(address) : [])
    .flatMap((inner) => parseAddress(inner)?.href ?? [])
    .flatMap((inner) => [inner, ...addressesBehind(inner, depth + 1)]);
}
