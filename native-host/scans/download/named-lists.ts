import { jsonOf } from '../../platform/json.ts';
import { field, idOf, many, textField, webAddress } from './linked-data.ts';

/** A manifest or METS file that an address or a page names. */
export interface NamedList {
  url: string;
  kind: 'iiif' | 'mets';
}

/** The fields in which viewers take a book: Mirador, Universal Viewer and their like; DFG-Viewer and Kitodo. */
const IIIF_FIELD = /^(?:iiif[-_]?)?manifest(?:[-_]?(?:id|ur[il]))?$|^iiif(?:-content)?$/i;
const METS_FIELD = /^(?:tx_dlf\[id\]|set\[mets\]|mets(?:[-_]?ur[il])?)$/i;
/** These may hold any address, so it has to look like a list's. */
const ANY_FIELD = /^(?:ur[il]|id|src|doc(?:ument)?)$/i;

/** What an address is by its spelling. A web app's `/manifest.json` names no book, and is none. */
export function kindByName(url: string): NamedList['kind'] | undefined {
  const { pathname, search } = new URL(url);
  const namesBook = /\d/.test(pathname + search.replace(/^\?v(?:er)?=.*/, '')) || /iiif/i.test(url);
  if (!namesBook || /\.(?:js|css|html?|png|jpe?g|svg|xsd|xslt?|pdf|webmanifest)$/i.test(pathname))
    return undefined;
  if (/[/_.-]manifest(?:\.json(?:ld)?)?\/?$|\/iiif\b.*\/manifests?\/[^/]+/i.test(pathname)) return 'iiif';
  const isMets = /[/_.-]mets(?:resolver)?(?:\.xml|\.php)?\/?$|\/mets\/[^/]*\d/i.test(pathname);
  return isMets || /[?&]metadataPrefix=mets(?:&|$)/i.test(search) ? 'mets' : undefined;
}

/** IIIF's content state is JSON, plain or as base64url, and names the manifest or a part of it. */
function manifestOfState(value: string, base: string): string | undefined {
  const decoded = Buffer.from(value, 'base64url').toString();
  const unescaped = new URLSearchParams(`s=${decoded.replaceAll('+', '%2B')}`).get('s') ?? '';
  const state = [value, decoded, unescaped].map(jsonOf).find(Boolean);
  const targets = [state, ...many(field(state, 'target'))].flatMap((each) => [each, field(each, 'source')]);
  const manifest = targets
    .flatMap((each) => [each, ...many(field(each, 'partOf'))])
    .find((each) => textField(each, 'type') === 'Manifest');
  return idOf(manifest, base);
}

/** The list that one field of an address, a form or an element names. */
export function listInField(name: string, given: string, base: string): NamedList | undefined {
  const value = given.trim();
  const isAddress = /^(?:https?:\/\/|\.{0,2}\/)|^[\w-]+\/[\w./-]+$/i.test(value);
  const byState = /^iiif-content$/i.test(name) ? manifestOfState(value, base) : undefined;
  const url = byState ?? (isAddress ? webAddress(value, base) : undefined);
  if (url === undefined) return undefined;
  if (IIIF_FIELD.test(name)) return { url, kind: 'iiif' };
  if (METS_FIELD.test(name)) return { url, kind: 'mets' };
  const kind = ANY_FIELD.test(name) ? kindByName(url) : undefined;
  return kind && { url, kind };
}

/** The lists that a viewer's address names, in its query or its fragment. */
export function listsInAddress(url: string): NamedList[] {
  const { search, hash } = new URL(url);
  // An address within one is often left unescaped, and its plus signs are then no spaces.
  const fields = `${search.slice(1)}&${hash.replace(/^#(?:[^?=]*\?)?/, '')}`.replaceAll('+', '%2B');
  return [...new URLSearchParams(fields)].flatMap(([name, value]) => listInField(name, value, url) ?? []);
}

/** The same for each version of one manifest. */
function bookOf({ url }: NamedList): string {
  return url
    .replace(/^https?:|#.*|\.json$/g, '')
    .replace(/(?<=\/(?:iiif|presentation))\/v?[23](?:\.\d)?(?=\/[^/]+\/)/i, '');
}

/** One list for each book that is named. A manifest goes before a METS file, since it tells the images' sizes. */
export function booksAmong(lists: readonly NamedList[]): string[] {
  const [manifests = [], metsFiles = []] = ['iiif', 'mets'].map((kind) => {
    const books = new Map<string, string>();
    for (const list of lists)
      if (list.kind === kind && !books.has(bookOf(list)))
        books.set(bookOf(list), list.url.replace(/#.*/, ''));
    return [...books.values()];
  });
  return manifests.length > 0 && metsFiles.length <= 1 ? manifests : [...manifests, ...metsFiles];
}
