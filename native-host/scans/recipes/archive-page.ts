import { isTag } from 'domhandler';
import { parseDocument } from 'htmlparser2';
import { parseAddress } from '../../../policy/address.ts';
import type { Address } from '../../../policy/address.ts';
import { HOUR_MS } from '../../../policy/pace.ts';
import { MB } from '../../net/receive.ts';
import { startsLikeImage } from '../../platform/image-formats.ts';
import { jsonOf } from '../../platform/json.ts';
import { decodeText } from '../../platform/text.ts';
import type { Caller } from '../../research/caller.ts';
import { typedAddress } from '../../research/input.ts';
import { charsetOf } from '../../web/content-kind.ts';
import { withQueryIn } from '../../web/page-encoding.ts';
import { download } from '../download/stored-answer.ts';
import { requireOpenToRecipes } from './closed-sites.ts';
import { Misfit, onPage } from './misfit.ts';
import type { Locator } from './recipe.ts';
import { onlyOne, piecesIn, quoted, textsIn } from './selection.ts';
import type { Piece } from './selection.ts';

const ACCEPT = 'text/html, application/ld+json, application/json, */*;q=0.1';
const MAX_PAGE_BYTES = 10 * MB;
/** Long enough to mend a recipe and to look for a year, while an address in the page is still likely to hold. */
const KEPT_FOR_MS = HOUR_MS;

export interface ArchivePage {
  /** Where the redirects ended. */
  url: string;
  /** The copy of it, for whoever mends the recipe. */
  file: string;
  /** What its links start from. */
  base: string;
  /** What its links' queries are sent in. */
  encoding: string;
  content: Piece;
}

/** How the pages of one piece of work are got. */
export interface Reading {
  caller: Caller;
  /** Default: `download`. */
  wayTo?(address: Address): 'download' | 'fetch';
  encoding: string | undefined;
  /** No copy from earlier will do. */
  fresh?: boolean | undefined;
}

function contentOf(text: string): Piece {
  if (!/^\s*[[{]/.test(text)) return { html: parseDocument(text) };
  const json = jsonOf(text);
  if (json === undefined) throw new Misfit('the answer begins like JSON, but is damaged or cut short');
  return { json };
}

/** A page under the rules. One that was read a short while ago costs no request. */
export async function readPage(
  reading: Reading,
  address: Address,
  keptForMs = KEPT_FOR_MS,
): Promise<ArchivePage> {
  const { caller, encoding, fresh } = reading;
  requireOpenToRecipes(caller.requester(), address);
  const wish = {
    kind: 'page',
    accept: ACCEPT,
    way: reading.wayTo?.(address),
    goodForMs: fresh ? -Infinity : keptForMs,
  } as const;
  const answer = await download(caller, address.href, wish, MAX_PAGE_BYTES);
  const { url, file, bytes, contentType } = answer;
  requireOpenToRecipes(caller.requester(), typedAddress(url));
  if (startsLikeImage(bytes.toString('latin1', 0, 100))) {
    answer.drop();
    throw new Misfit(`${quoted([url])} is an image, where a page was expected`);
  }
  return onPage({ url, file }, () => {
    const decoded = decodeText(bytes, encoding ?? charsetOf(contentType));
    const { text, garbled } = decoded;
    if (garbled && encoding === undefined)
      throw new Misfit(
        'the page is not UTF-8 and names no other encoding; the recipe can, as "encoding": "windows-1250"',
      );
    const content = contentOf(text);
    const [first] = 'html' in content ? piecesIn(content, 'base[href]', '') : [];
    const named = first && 'html' in first && isTag(first.html) ? first.html.attribs.href : undefined;
    return {
      url,
      file,
      content,
      encoding: decoded.encoding,
      base: URL.parse(named ?? url, url)?.href ?? url,
    };
  });
}

/** The address that a locator finds, as the page spells it. A link that only runs a script is none. */
export function addressIn(
  page: ArchivePage,
  piece: Piece,
  locator: Locator,
  key: string,
): Address | undefined {
  const addresses = textsIn(piece, locator, key).flatMap((text) => {
    // So a script writes the same address.
    const spelled = text.replaceAll('\\/', '/').replaceAll('&amp;', '&');
    const url = spelled.startsWith('#') ? null : URL.parse(withQueryIn(page.encoding, spelled), page.base);
    if (!url || !/^https?:$/.test(url.protocol)) return [];
    const isWords = 'html' in piece && locator.attribute === undefined && locator.after === undefined;
    if (isWords && !/^(?:https?:)?\//i.test(spelled))
      throw new Misfit(
        `"${key}" finds the words ${quoted([text])}, and no address; name an "attribute", such as "href"`,
      );
    return parseAddress(url.href)?.href ?? [];
  });
  const href = onlyOne(addresses, key);
  return href === undefined ? undefined : typedAddress(href);
}
