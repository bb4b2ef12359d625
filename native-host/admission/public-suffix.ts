type Suffixes = typeof import('tldts');

/** Building the list's tables takes longer than judging a request, and a listed archive needs none of them. */
function suffixes(): Suffixes {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- only `require` is both lazy and synchronous
  return require('tldts/dist/index.cjs.min.js') as Suffixes;
}

export function registrableDomain(host: string): string {
  if (host.split('.').length <= 2) return host;
  return suffixes().getDomain(host, { allowPrivateDomains: true, extractHostname: false }) ?? host;
}

/** Such as `cz` or `co.uk`. */
export function isPublicSuffix(host: string): boolean {
  return suffixes().getPublicSuffix(host) === host;
}
