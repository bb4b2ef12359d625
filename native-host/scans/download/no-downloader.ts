import { covers, parseAddress } from '../../../policy/address.ts';
import { tell } from '../../../policy/advice.ts';
import { StromError } from '../../../protocol/errors.ts';
import { BY_BROWSER } from './no-list.ts';

/** These hide their images' addresses, or sign them for one visitor. That is access control, whatever their tier. */
const SITES = [{ scope: 'matricula-online.eu', name: 'Matricula' }];

/** Why no image is downloaded from this address, and no list looked for in its page. */
export function noDownloaderAt(url: string): StromError | undefined {
  const site = SITES.find(({ scope }) => covers(scope, parseAddress(url)?.host ?? ''));
  return (
    site &&
    new StromError(
      'no-downloader',
      `${site.name} gives its scans only to its own viewer, so it has no downloader.`,
      tell`Use ${BY_BROWSER}`,
    )
  );
}

export function requireDownloader(urls: readonly (string | null | undefined)[]): void {
  for (const url of urls) {
    const refusal = noDownloaderAt(url ?? '');
    if (refusal) throw refusal;
  }
}
