import type { Adapter, Book, FoundPicture } from '../probe/adapter.ts';
import { watchInstances } from '../probe/instances.ts';
import { shownArea } from '../probe/layout.ts';
import { manifestBook } from '../probe/loaded-manifests.ts';
import type { Turn } from '../probe/loaded-manifests.ts';
import { imageName } from '../probe/manifest.ts';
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
  /** The images that it is still opening. */
  _loadQueue?: unknown[];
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

/** The entries of a sequence under whose address a picture lies. */
function entriesOf(sources: unknown[], key: string): number[] {
  const address = imageName(new URL(key, document.baseURI).href);
  return sources.flatMap((source, at) => {
    const name = nameOf(source) && imageName(new URL(nameOf(source), document.baseURI).href);
    return name && address.startsWith(name) && /^(?:$|\/|_files\/)/.test(address.slice(name.length))
      ? at + 1
      : [];
  });
}

/** After two quick turns the viewer shows the first image under the second index, so the address counts first. */
function positionOf(viewer: Viewer, sources: unknown[], key: string): number | undefined {
  const index = viewer.currentPage() + 1;
  if (key === '' || entriesOf([sources[index - 1]], key).length > 0) return index;
  const entries = entriesOf(sources, key);
  if (entries.length > 0) return entries.length === 1 ? entries[0] : undefined;
  return viewer.world.getItemCount() === 1 && !viewer._loadQueue?.length ? index : undefined;
}

function sequenceBook(viewer: Viewer, key: string): Book | undefined {
  const sources = viewer.tileSources;
  if (!viewer.sequenceMode || !Array.isArray(sources) || sources.length < 2) return undefined;
  const position = positionOf(viewer, sources, key);
  if (position === undefined) return undefined;
  return {
    id: `${nameOf(sources[0])} ${sources.length}`,
    position,
    count: sources.length,
    label: (at) =>
      nameOf(sources[at - 1])
        .split(/[/=]/)
        .at(-1) ?? '',
    turn: (to) => viewer.goToPage(to - 1),
    isBare: true,
  };
}

/** The part of the viewer's window that an image takes, as a weight among the images that it holds. */
function weightOf(viewer: Viewer, item: Item): number {
  const [view, box] = [viewer.viewport.getBounds().getBoundingBox(), item.getBounds().getBoundingBox()];
  const across = Math.min(view.x + view.width, box.x + box.width) - Math.max(view.x, box.x);
  const down = Math.min(view.y + view.height, box.y + box.height) - Math.max(view.y, box.y);
  return item.getOpacity() > 0 ? Math.max(0, across) * Math.max(0, down) : 0;
}

function picturesOf(viewer: Viewer): FoundPicture[] {
  const { container: element, world } = viewer;
  const area = viewer.displayRegion ? 0 : shownArea(element);
  const seen = { element, viewer: 'OpenSeadragon' };
  const items = Array.from({ length: world.getItemCount() }, (_, index) => world.getItemAt(index));
  const weights = items.map((item) => weightOf(viewer, item));
  const heaviest = Math.max(0, ...weights);
  if (heaviest === 0)
    return [{ ...seen, kind: 'tiled', key: '', area, state: 'loading', width: 0, height: 0 }];

  return items.map((item, index): FoundPicture => {
    const { x: width, y: height } = item.source.dimensions;
    const share = Math.round((area * (weights[index] ?? 0)) / heaviest);
    const state = viewer._loadQueue?.length ? 'loading' : 'shown';
    const shown = { ...seen, area: share, state, width, height } as const;
    const file = item.source.type === 'image' ? item.source.url : undefined;
    return file === undefined
      ? { ...shown, kind: 'tiled', key: keyOf(item), tiles: tilesOf(item) }
      : { ...shown, kind: 'whole', key: new URL(file, document.baseURI).href };
  });
}

function see(viewer: Viewer, turn?: Turn): FoundPicture[] {
  return picturesOf(viewer).map((picture) => ({
    ...picture,
    book: sequenceBook(viewer, picture.key) ?? manifestBook(picture, turn),
  }));
}

const liveViewers = (): Viewer[] =>
  viewers().filter(({ element, container }) => element && container.isConnected);

/** The leaves that OpenSeadragon draws for a viewer of IIIF manifests that is built on it. */
export function leavesIn(element: Element, name: string, turn?: Turn): FoundPicture[] {
  return liveViewers()
    .filter(({ container }) => element.contains(container))
    .flatMap((viewer) => see(viewer, turn))
    .map((leaf) => ({ ...leaf, element, viewer: name }));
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
    liveViewers()
      .filter(({ container }) => !isTaken(container))
      .flatMap((viewer) => see(viewer)),
};
