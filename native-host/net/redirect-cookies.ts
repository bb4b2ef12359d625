import type { CookieJar } from 'tough-cookie';
import type { Address } from '../../policy/address.ts';
import type { Reply } from './http-client.ts';

/** What a browser keeps at most of one cookie, and at least for one site. */
const LONGEST_COOKIE = 4096;
const MOST_COOKIES = 50;

/** The cookies that the redirects of one request set. They go where a browser would send them, and are never stored. */
export class RedirectCookies {
  private jar: CookieJar | undefined;

  async keep(reply: Reply, from: Address): Promise<void> {
    const cookies = reply.headerLines('set-cookie').filter((line) => line.length <= LONGEST_COOKIE);
    for (const cookie of cookies.slice(0, MOST_COOKIES)) {
      this.jar ??= new (await import('tough-cookie')).CookieJar(undefined, { looseMode: true });
      this.jar.setCookieSync(cookie, from.href, { ignoreError: true });
    }
  }

  headersFor(address: Address): Record<string, string> {
    const cookie = this.jar?.getCookieStringSync(address.href);
    return cookie ? { cookie } : {};
  }
}
