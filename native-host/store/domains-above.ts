import { SHIPPED_LIST } from './archive-list.ts';

/**
 * The sites under which the human's word on a domain above this one is stored. A domain goes by its
 * `www.` name, or by another of the same site, where the list has that.
 */
export function domainsAbove(site: string): string[] {
  const labels = site.split('.');
  const names = labels
    .slice(0, -1)
    .map((_, index) => labels.slice(index).join('.'))
    .flatMap((domain) => [domain, `www.${domain}`]);
  const aliases = names.flatMap((name) => SHIPPED_LIST.at(name).flatMap((entry) => entry.sameSiteAs ?? []));
  return [...new Set([...names, ...aliases])].filter((name) => name !== site);
}
