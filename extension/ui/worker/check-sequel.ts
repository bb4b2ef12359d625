/** Cloudflare adds these to the address for as long as its check lasts. */
const ownParameters = ({ searchParams }: URL): [string, string][] =>
  [...searchParams].filter(([name]) => !name.startsWith('__cf_'));

function isSamePage(check: URL, now: URL): boolean {
  const [before, after] = [ownParameters(check), ownParameters(now)];
  const kept = before.every(([name, value]) => now.searchParams.getAll(name).includes(value));
  // The check's form may add its answer, but any other addition makes it another page.
  const added = after.filter(([name]) => !check.searchParams.has(name));
  return (
    check.pathname === now.pathname &&
    kept &&
    added.every(([name]) => /altcha|captcha|turnstile|token/i.test(name))
  );
}

/**
 * Whether a tab that showed a check at one address has come to what lay behind it: the same page, or
 * the one that the check's address names to return to. Anywhere else, the check was only left.
 */
export function liesBehindCheck(checkUrl: string, nowUrl: string): boolean {
  if (!URL.canParse(checkUrl) || !URL.canParse(nowUrl)) return false;
  const [check, now] = [new URL(checkUrl), new URL(nowUrl)];
  const named = [...check.searchParams.values()]
    .filter((value) => /^(?:\/|https?:)/.test(value) && URL.canParse(value, check))
    .map((value) => new URL(value, check));
  return [check, ...named].some((page) => page.origin === now.origin && isSamePage(page, now));
}
