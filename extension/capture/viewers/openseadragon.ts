import type { Adapter, Book, FoundPicture } from '../probe/adapter.ts';
import { watchInstances } from '../probe/instances.ts';
import { shownArea } from '../probe/layout.ts';
import { addressOf, tilesOf } from './openseadragon-tiles.ts';
import type { Source, TiledImage } from './openseadragon-tiles.ts';

interface Rect {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Item extends TiledImage {
  getOpacity(): number;
  getBounds(): Rect & { getBoundingBox(): Rect };
}

interface Viewer {
  element: HTMLElement | null;
  container: HTMLElement;
  /** Only the small overview has this. */
  displayRegion?: HTMLElement;
  sequenceMode?: boolean;
  tileSources?: unknown;
  world: {
    getItemCount(): number;
    getItemAt(index: number): Item;
    addHandler(event: string, handler: () => void): void;
  };
  viewport: { getBounds(): Rect & { getBoundingBox(): Rect } };
  addHandler(event: string, handler: () => void): void;
  currentPage(): number;
  goToPage(page: number): void;
}

let viewers: () => Viewer[] = () => [];
const keys = new WeakMap<Source, string>();

/** Asked for once, since some servers sign each address anew. */
function keyOf({ source }: Item): string {
  const key = keys.get(source) ?? addressOf(source, source.maxLevel, { column: 0, row: 0 });
  keys.set(source, key);
  return key;
}

/** The file name in a tile source's address, which is all that such a list says of an image. */
function nameOf(source: unknown): string {
  const given = source as Record<string, unknown> & { Image?: { Url?: unknown } };
  const address = [source, given.url, given['@id'], given.id, given.tilesUrl, given.Image?.Url].find(
    (each) => typeof each === 'string',
  );
  return address?.replace(/(?:\/info\.json|_files\/?|\.dzi|\/)$/, '') ?? '';
}

function bookOf(viewer: Viewer): Book | undefined {
  const sources = viewer.tileSources;
  if (!viewer.sequenceMode || !Array.isArray(sources) || sources.length < 2) return undefined;
  return {
    id: `${nameOf(sources[0])} ${sources.length}`,
    position: viewer.currentPage() + 1,
    count: sources.length,
    label: (position) =>
      nameOf(sources[position - 1])
        .split(/[/=]/)
        .at(-1) ?? '',
    turn: (position) => viewer.goToPage(position - 1),
  };
}

/** The part of the viewer's window that an image takes, as a weight among the images that it holds. */
function weightOf(viewer: Viewer, item: Item): number {
  const [view, box] = [viewer.viewport.getBounds().getBoundingBox(), item.getBounds().getBoundingBox()];
  const across = Math.min(view.x + view.width, box.x + box.width) - Math.max(view.x, box.x);
  const down = Math.min(view.y + view.height, box.y + box.height) - Math.max(view.y, box.y);
  return item.getOpacity() > 0 ? Math.max(0, across) * Math.max(0, down) : 0;
}

function see(viewer: Viewer): FoundPicture[] {
  const { container: element, world } = viewer;
  const area = viewer.displayRegion ? 0 : shownArea(element);
  const seen = { element, viewer: 'OpenSeadragon', book: bookOf(viewer) };
  const items = Array.from({ length: world.getItemCount() }, (_, index) => world.getItemAt(index));
  const weights = items.map((item) => weightOf(viewer, item));
  const heaviest = Math.max(0, ...weights);
  if (heaviest === 0)
    return [{ ...seen, kind: 'tiled', key: '', area, state: 'loading', width: 0, height: 0 }];

  return items.map((item, index): FoundPicture => {
    const { x: width, y: height } = item.source.dimensions;
    const share = Math.round((area * (weights[index] ?? 0)) / heaviest);
    const shown = { ...seen, area: share, state: 'shown', width, height } as const;
    const file = item.source.type === 'image' ? item.source.url : undefined;
    return file === undefined
      ? { ...shown, kind: 'tiled', key: keyOf(item), tiles: tilesOf(item) }
      : { ...shown, kind: 'whole', key: new URL(file, document.baseURI).href };
  });
}

/** OpenSeadragon 2 to 6, with any tile source: DeepZoom, IIIF, Zoomify, IIPImage or a single image. */
export const openSeadragon: Adapter = {
  watch(changed) {
    viewers = watchInstances<Viewer>(
      '_updateRequestId',
      (made) => typeof made.goToPage === 'function' && made.world !== undefined,
      (viewer) => {
        for (const event of ['open', 'page']) viewer.addHandler(event, changed);
        viewer.world.addHandler('add-item', () => queueMicrotask(changed));
      },
    );
  },
  look: (isTaken) =>
    viewers()
      .filter(({ element, container }) => element && container.isConnected && !isTaken(container))
      .flatMap(see),
};
