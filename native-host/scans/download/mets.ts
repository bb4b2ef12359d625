import { parseXml, XmlError } from '@rgrove/parse-xml';
import type { XmlElement } from '@rgrove/parse-xml';
import { parseAddress } from '../../../policy/address.ts';
import { looksLikeImage } from '../../../policy/image-address.ts';
import { excerpt } from '../../../policy/words.ts';
import { imageInfoOf, serviceAddress } from './iiif-image.ts';
import { listOf } from './image-list.ts';
import type { ImageList, ListedImage } from './image-list.ts';
import { webAddress } from './linked-data.ts';
import { metsFacts } from './mets-facts.ts';
import { noList, severalBooks } from './no-list.ts';
import { targetAt } from './target.ts';
import type { Target } from './target.ts';
import { at, attribute, within } from './xml.ts';

/** The groups of files that viewers show, the sharpest first. Any other comes after these, and before `MIN`. */
const GROUPS = ['MAX', 'ORIGINAL', 'DEFAULT'];
const RELATIVE = GROUPS.length + 2;
const PREVIEWS = /thumb|teaser|preview|intro|banner/i;

interface ImageFile {
  /** Lower is better. */
  rank: number;
  /** Its group's place in the file. */
  group: number;
  target: Target;
}

function targetOf(file: XmlElement, use: string, base: string | undefined): Target | undefined {
  const url = at(file, 'FLocat')
    .map((place) => {
      // A path that is not said to be a web address is one on the archive's own disk.
      const from = /^P?URL$/i.test(attribute(place, 'LOCTYPE')) ? base : undefined;
      return webAddress(attribute(place, 'href') || attribute(place, 'LOCREF'), from);
    })
    .find(Boolean);
  const address = parseAddress(url ?? '');
  if (!address) return undefined;
  const type = attribute(file, 'MIMETYPE').toLowerCase();
  if (type === 'application/vnd.kitodo.iiif')
    return { url: serviceAddress(address.href), service: imageInfoOf({}) };
  const isUnnamed = !type.includes('/') || type === 'application/octet-stream';
  const isImage =
    type.startsWith('image/') || (isUnnamed && (GROUPS.includes(use) || looksLikeImage(address)));
  return isImage ? targetAt(address.href) : undefined;
}

function imageFilesOf(mets: XmlElement, base: string | undefined): Map<string, ImageFile> {
  const files = new Map<string, ImageFile>();
  const groups = at(mets, 'fileSec').map((group) => ({ group, use: '' }));
  // The loop also reaches the groups that it adds.
  for (const [index, { group, use }] of groups.entries()) {
    for (const inner of at(group, 'fileGrp'))
      groups.push({ group: inner, use: attribute(inner, 'USE').toUpperCase() || use });
    const place = GROUPS.includes(use) ? GROUPS.indexOf(use) : GROUPS.length + Number(/^MIN/.test(use));
    for (const file of PREVIEWS.test(use) ? [] : at(group, 'file')) {
      const target = PREVIEWS.test(attribute(file, 'USE')) ? undefined : targetOf(file, use, base);
      // A relative address is often left over from a folder on somebody's disk.
      const rank = targetOf(file, use, undefined) ? place : place + RELATIVE;
      if (target) files.set(attribute(file, 'ID'), { rank, group: index, target });
    }
  }
  return files;
}

/** By `ORDER`, as the DFG-Viewer does. A page's position is then its place among them, whatever gaps the numbers have. */
function inOrder(divisions: XmlElement[]): XmlElement[] {
  const orders = divisions.map((division) => attribute(division, 'ORDER'));
  if (orders.every((order) => order === '')) return divisions;
  if (!orders.every((order) => /^\d+$/.test(order)) || new Set(orders.map(Number)).size < orders.length)
    throw noList('The METS file does not tell the order of its pages: some have no ORDER, or the same one.');
  const placed = divisions.map((division, index) => ({ division, order: Number(orders[index]) }));
  return placed.sort((one, other) => one.order - other.order).map(({ division }) => division);
}

function pagesUnder(parent: XmlElement): XmlElement[] {
  return inOrder(at(parent, 'div')).flatMap((division) =>
    /^page$/i.test(attribute(division, 'TYPE')) || at(division, 'div').length === 0
      ? division
      : pagesUnder(division),
  );
}

function pageOf(division: XmlElement, files: Map<string, ImageFile>): ListedImage {
  const labels = [attribute(division, 'ORDERLABEL'), attribute(division, 'LABEL')];
  const pointers = at(division, 'fptr').flatMap((pointer) => [pointer, ...within(pointer, 'area')]);
  const ids = new Set(pointers.map((pointer) => attribute(pointer, 'FILEID')));
  const [best, next] = [...ids]
    .flatMap((id) => files.get(id) ?? [])
    .sort((one, other) => one.rank - other.rank || one.group - other.group);
  return best && best.group === next?.group
    ? { labels, target: undefined, lack: 'has several pictures, and does not tell which is the page' }
    : { labels, target: best?.target };
}

function listOfMets(root: XmlElement | undefined, base: string | undefined): ImageList {
  // It may come wrapped, as in an answer of OAI-PMH.
  const [mets, another] = within(root, 'mets');
  if (!mets) throw noList('That is XML, but no METS file.');
  if (another) throw severalBooks('That holds the METS files of several books.', []);
  const maps = within(mets, 'structMap');
  const map = [/^physical$/i, /^$/].flatMap((type) =>
    maps.filter((each) => type.test(attribute(each, 'TYPE'))),
  )[0];
  const files = imageFilesOf(mets, base);
  const pages = map ? pagesUnder(map).map((division) => pageOf(division, files)) : [];
  if (pages.some(({ target }) => target)) return listOf('The METS file', pages, metsFacts(mets));

  const volumes = within(mets, 'mptr').flatMap((link) => webAddress(attribute(link, 'href'), base) ?? []);
  if (!map && volumes.length > 0)
    throw severalBooks('That METS file is of a series, and has no pages itself.', volumes);
  if (!map) throw noList('The METS file has no physical map of its pages.');
  const lack = pages.find((page) => page.lack)?.lack;
  throw noList(
    `The METS file names no image to download: ${lack ? `a page ${lack}` : 'its files are not on the web, or are tiles, recordings or text'}.`,
  );
}

/** The pages of a METS file's physical map, each with its sharpest image. */
export function metsList(text: string, base: string | undefined): ImageList {
  try {
    return listOfMets(parseXml(text.trimStart(), { ignoreUndefinedEntities: true }).root ?? undefined, base);
  } catch (error) {
    if (error instanceof RangeError) throw noList('The METS file is nested too deeply to be read.');
    if (!(error instanceof XmlError)) throw error;
    throw noList(`The METS file is damaged or cut short: ${excerpt(error.message.split('\n', 1).join(''))}.`);
  }
}
