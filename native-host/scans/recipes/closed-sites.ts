import type { Address } from '../../../policy/address.ts';
import { step, tell } from '../../../policy/advice.ts';
import { StromError } from '../../../protocol/errors.ts';
import { profileAt } from '../../admission/knowledge.ts';
import { proxyRefusal } from '../../admission/proxies.ts';
import type { Requester } from '../../admission/requester.ts';
import { requireDownloader } from '../download/no-downloader.ts';

/** Fails where no recipe may be used. The rules judge each of a recipe's requests besides. */
export function requireOpenToRecipes(requester: Requester, address: Address): void {
  const { host, href } = address;
  requireDownloader([href]);
  const proxied = proxyRefusal(requester, href, 'download');
  if (proxied) throw proxied;
  if (profileAt(requester, address).browserOnly)
    throw new StromError(
      'browser-only',
      `${host} admits nothing but a browser, so it gets no downloader.`,
      tell`See what it allows: ${step('archives.show', { host })}`,
    );
}
