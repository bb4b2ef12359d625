import { covers, parseAddress } from '../../../policy/address.ts';

/** The host of a web address, or of the page that made a `blob:`. */
export function hostOf(url: string): string | undefined {
  return parseAddress(url.replace(/^blob:/, ''))?.host;
}

export function isAmong(sites: readonly string[], url: string): boolean {
  const host = hostOf(url);
  return host !== undefined && sites.some((site) => covers(site, host));
}
