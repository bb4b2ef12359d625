import { getNodeValue, parseTree } from 'jsonc-parser';
import type { ParseError } from 'jsonc-parser';
import { addressIn, readPage } from './archive-page.ts';
import type { ArchivePage, Reading } from './archive-page.ts';
import { Misfit, onPage } from './misfit.ts';
import type { BooksPart, ImagesPart, Locator, PartName } from './recipe.ts';
import { chosenBy, nothingAt, numberIn, piecesIn, textIn } from './selection.ts';
import type { Piece } from './selection.ts';

export const MAX_LIST_PAGES = 100;
export const MAX_ENTRIES = 10_000;

interface Listing<Entry> {
  name: PartName;
  part: ImagesPart | BooksPart;
  entryOf(page: ArchivePage, piece: Piece, index: number, isFirstPage: boolean): Entry;
  /** Fails where the list is already wrong, so that the archive is asked for no more of it. */
  beforeNext?(soFar: Entry[], count: number | undefined): void;
}

interface Listed<Entry> {
  entries: Entry[];
  /** How many the archive says that there are. */
  count: number | undefined;
  pages: number;
}

/** JSON that stands in a script. Whatever follows its end is the script's. */
function dataIn({ content }: ArchivePage, locator: Locator, key: string): Piece {
  const text = textIn(content, locator, key);
  if (text === undefined) throw nothingAt(content, locator, key);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const isWhole =
    tree?.children &&
    errors.every(({ offset }) => offset >= tree.offset + tree.length && offset < text.length);
  if (!isWhole) throw new Misfit(`"${key}" finds no JSON, but "${text.slice(0, 60)}"`);
  return { json: getNodeValue(tree) as unknown };
}

async function firstListPage(
  reading: Reading,
  start: ArchivePage,
  list: Locator | undefined,
  key: string,
): Promise<ArchivePage> {
  if (!list) return start;
  const address = onPage(start, () => {
    const found = addressIn(start, start.content, list, key);
    if (found) return found;
    throw nothingAt(start.content, list, key);
  });
  return readPage(reading, address);
}

/** The count may stand in the list or on the page that names it, which need not be of one kind. */
function statedCount(places: [ArchivePage, Piece][], locator: Locator, key: string): number {
  let misfit: unknown;
  for (const [page, piece] of places) {
    try {
      return onPage(page, () => {
        const count = numberIn(piece, locator, key);
        if (count !== undefined) return count;
        throw nothingAt(piece, locator, key);
      });
    } catch (error) {
      misfit ??= error;
    }
  }
  throw misfit;
}

/** The last entry's own number always equals the length of the list, and so proves nothing. */
function requireOwnCount(
  { count, ...part }: ImagesPart | BooksPart,
  content: Piece,
  last: Piece | undefined,
): void {
  const position = 'position' in part ? part.position : undefined;
  if (!count || !position || !last || !('html' in content)) return;
  const nodesOf = (piece: Piece, locator: Locator): unknown[] =>
    chosenBy(piece, locator, '').flatMap((each) => ('html' in each ? each.html : []));
  const isCutAlike = (['attribute', 'after', 'before'] as const).every((key) => count[key] === position[key]);
  const numbered = new Set(nodesOf(last, position));
  if (isCutAlike && nodesOf(content, count).some((node) => numbered.has(node)))
    throw new Misfit(
      '"images.count" reads the position of the last entry; leave it out unless the page states a count',
    );
}

/** All the entries of a list, over as many pages as it has. */
export async function readList<Entry>(
  reading: Reading,
  start: ArchivePage,
  listing: Listing<Entry>,
): Promise<Listed<Entry>> {
  const { name, part } = listing;
  const listed: Listed<Entry> = { entries: [], count: undefined, pages: 0 };
  // Addresses, and what each page listed. A pager's last link may lead to the same page under a new address.
  const seen = new Set<string>();
  let page = await firstListPage(reading, start, part.list, `${name}.list`);
  for (;;) {
    const here = page;
    const { content, entries, next } = onPage(here, () => {
      const content = part.data ? dataIn(here, part.data, `${name}.data`) : here.content;
      const pieces = piecesIn(content, part.each, `${name}.each`);
      if (pieces.length === 0 && listed.pages === 0)
        throw nothingAt(content, { select: part.each }, `${name}.each`);
      if (listed.entries.length + pieces.length > MAX_ENTRIES)
        throw new Misfit(`"${name}.each" finds more than ${MAX_ENTRIES} entries`);
      const entries = pieces.map((piece, index) => listing.entryOf(here, piece, index, listed.pages === 0));
      requireOwnCount(part, content, pieces.at(-1));
      return {
        content,
        entries,
        next: part.next && addressIn(here, here.content, part.next, `${name}.next`),
      };
    });
    if (part.count && listed.pages === 0) {
      const places: [ArchivePage, Piece][] = [
        [start, start.content],
        [here, here.content],
        [here, content],
      ];
      listed.count = statedCount(places, part.count, `${name}.count`);
    }
    const shown = JSON.stringify(entries);
    if (entries.length === 0 || seen.has(shown)) return listed;
    seen.add(shown).add(here.url);
    listed.entries.push(...entries);
    listed.pages++;
    if (!next || seen.has(next.href)) return listed;
    if (listed.pages === MAX_LIST_PAGES)
      throw new Misfit(`"${name}.next" leads through more than ${MAX_LIST_PAGES} pages`);
    onPage(here, () => listing.beforeNext?.(listed.entries, listed.count));
    seen.add(next.href);
    reading.caller.progress(`Reading page ${listed.pages + 1} of the list`);
    page = await readPage(reading, next);
  }
}
