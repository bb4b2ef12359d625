import { scopesOf } from './address.ts';
import type { Address } from './address.ts';
import { forbiddingPattern } from './forbidden-path.ts';
import { looksLikeImage } from './image-address.ts';

/** What the decision says of one listed or recorded name, as far as a page's own requests go. */
export interface SiteRule {
  scope: string;
  /** The agent's browser may ask it for nothing. */
  closed: boolean;
  images: boolean;
  forbiddenPaths: string[];
}

export type RulesAt = (host: string) => SiteRule[];

/** Finds the rules that cover a host, the most specific first. */
export function indexSiteRules(sites: readonly SiteRule[]): RulesAt {
  const byScope = new Map(sites.map((rule) => [rule.scope, rule]));
  return (host) => scopesOf(host).flatMap((scope) => byScope.get(scope) ?? []);
}

/** The most specific rule was made with all the wider ones in view, so it alone decides. */
export function imagesClosedAt(rulesAt: RulesAt, host: string | undefined): boolean {
  return host !== undefined && rulesAt(host)[0]?.images === false;
}

export type PageRefusal = 'forbidden-path' | 'closed-site' | 'needs-permission';

/** Judges what a page of the agent's loads by itself: its styles, scripts, images, frames and fetches. */
export function pageRequestRefusal(
  rulesAt: RulesAt,
  request: { address: Address; isImage: boolean; pageHosts: readonly string[] },
): PageRefusal | undefined {
  const { address, pageHosts } = request;
  const rules = rulesAt(address.host);
  const patterns = rules.flatMap((rule) => rule.forbiddenPaths);
  if (forbiddingPattern(patterns, address) !== undefined) return 'forbidden-path';
  if (rules[0]?.closed) return 'closed-site';
  const imagesClosed = [address.host, ...pageHosts].some((host) => imagesClosedAt(rulesAt, host));
  return imagesClosed && (request.isImage || looksLikeImage(address)) ? 'needs-permission' : undefined;
}
