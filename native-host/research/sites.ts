import { parseAddress } from '../../policy/address.ts';
import type { SiteProfile } from '../../policy/site-profile.ts';
import { profileAt } from '../admission/knowledge.ts';
import type { Requester } from '../admission/requester.ts';
import { listArchives } from './archives.ts';
import { listBooks } from './books.ts';
import type { Research } from './research.ts';

/** For asking what the rules say within a research, where no request is to be made. */
export function requesterIn({ machine, dir }: Research): Requester {
  return { machine, env: {}, researchDir: dir };
}

export function profileIn(research: Research, url: string): SiteProfile | undefined {
  const address = parseAddress(url);
  return address && profileAt(requesterIn(research), address);
}

/** The sites of the research's archives and books. */
export function sitesOf(requester: Requester, research: Research): SiteProfile[] {
  const urls = [...listArchives(research), ...listBooks(research)].flatMap(({ url }) => url ?? []);
  const addresses = new Map(urls.flatMap((url) => parseAddress(url) ?? []).map((each) => [each.host, each]));
  return [...addresses.values()].map((address) => profileAt(requester, address));
}
