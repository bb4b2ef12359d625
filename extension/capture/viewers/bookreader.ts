import type { Adapter, Book, FoundPicture, Tiles } from '../probe/adapter.ts';
import { watchInstances } from '../probe/instances.ts';
import { allOf, inViewer, rootsIn, shownArea } from '../probe/layout.ts';
import { looseImage } from '../probe/loose-images.ts';

interface Page {
  width: number;
  height: number;
  isViewable: boolean;
  /** The address of the image, made smaller by a factor where the server can do that. */
  getURI(reduce: number, rotate: 0): string;
  getPageNum(): unknown;
}

interface Reader {
  /** A book on loan, whose pages are not to be saved. */
  protected?: boolean;
  refs: { $brContainer?: ArrayLike<HTMLElement> };
  options: { renderPageURI?(image: HTMLImageElement, uri: string): void };
  book: { getNumLeafs(): number; getPage(index: number): Page };
  jumpToIndex(index: number, options: { noAnimate: true }): void;
}

const FACTORS = Array.from({ length: 32 }, (_, at) => 32 - at);

let readers: () => Reader[] = () => [];

const addressOf = (page: Page, factor: number): string =>
  new URL(page.getURI(factor, 0), document.baseURI).href;

/** Each size that the server offers is a level of one tile, so that the size on screen never passes for the scan. */
function tilesOf({ options }: Reader, page: Page, shown: number): Tiles {
  const factors = FACTORS.filter((factor) => factor === shown || Number.isInteger(Math.log2(factor)));
  return {
    levels: () =>
      factors.map((factor) => {
        const [width, height] = [Math.ceil(page.width / factor), Math.ceil(page.height / factor)];
        return { width, height, tileWidth: width, tileHeight: height, overlap: 0 };
      }),
    shown: () => factors.indexOf(shown),
    url: (level) => addressOf(page, factors[level] ?? 1),
    load(level) {
      const [image, uri] = [looseImage(), page.getURI(factors[level] ?? 1, 0)];
      if (options.renderPageURI) options.renderPageURI(image, uri);
      else image.src = uri;
    },
  };
}

function bookOf(reader: Reader, index: number): Book {
  const { book } = reader;
  const count = book.getNumLeafs();
  return {
    id: `${book.getPage(0).getURI(1, 0)} ${count}`,
    position: index + 1,
    count,
    label: (position) => String(book.getPage(position - 1).getPageNum()),
    turn: (position) => reader.jumpToIndex(position - 1, { noAnimate: true }),
  };
}

function see(reader: Reader, element: Element, leaf: HTMLElement): FoundPicture {
  const index = Number(leaf.dataset.index);
  const page = reader.book.getPage(index);
  // While a sharper copy loads, the earlier one stays before it.
  const image = [...leaf.querySelectorAll<HTMLImageElement>('img.BRpageimage')].at(-1);
  const factor = FACTORS.find((each) => addressOf(page, each) === image?.src);
  const seen = { element, viewer: 'BookReader', area: shownArea(leaf), book: bookOf(reader, index) };
  if (!image || factor === undefined || !page.isViewable || reader.protected)
    return { ...seen, kind: 'unknown', key: '', state: 'shown', width: 0, height: 0 };

  const key = addressOf(page, 1);
  const state = image.complete ? (image.naturalWidth > 0 ? 'shown' : 'broken') : 'loading';
  if (addressOf(page, 32) === key)
    return { ...seen, kind: 'whole', key, state, width: image.naturalWidth, height: image.naturalHeight };
  const { width, height } = page;
  return { ...seen, kind: 'tiled', key, state, width, height, tiles: tilesOf(reader, page, factor) };
}

/** The Internet Archive's BookReader 5. It keeps neighbouring leaves in the page, and marks those in view. */
export const bookReader: Adapter = {
  watch(changed) {
    readers = watchInstances<Reader>(
      'displayedIndices',
      (made) => 'jumpToIndex' in made && 'book' in made,
      changed,
    );
  },
  look: () =>
    readers().flatMap((reader) => {
      const element = reader.refs.$brContainer?.[0];
      if (!element) return [];
      const leaves = allOf<HTMLElement>('.BRpage-visible[data-index]', rootsIn(element));
      if (leaves.length > 0)
        return inViewer(
          element,
          leaves.map((leaf) => see(reader, element, leaf)),
        );
      const area = shownArea(element);
      return {
        element,
        viewer: 'BookReader',
        kind: 'unknown',
        key: '',
        area,
        state: 'shown',
        width: 0,
        height: 0,
      };
    }),
};
