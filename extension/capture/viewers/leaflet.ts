import type { Cell, Level } from '../../../policy/detail.ts';
import { WIDEST_MAP_SCAN } from '../probe/adapter.ts';
import type { Adapter, FoundPicture, Tiles } from '../probe/adapter.ts';
import { watchInstances } from '../probe/instances.ts';
import { shownArea } from '../probe/layout.ts';
import { manifestBook } from '../probe/loaded-manifests.ts';
import type { Turn } from '../probe/loaded-manifests.ts';
import { imageName } from '../probe/manifest.ts';

interface Point {
  x: number;
  y: number;
}

type Bounds = [unknown, unknown] | { getNorthWest(): unknown; getSouthEast(): unknown };

interface Layer {
  options: {
    bounds?: Bounds;
    minZoom?: number;
    maxZoom?: number;
    minNativeZoom?: number;
    maxNativeZoom?: number;
    opacity?: number;
    /** The Zoomify plugin's way to give the size. */
    width?: number;
    height?: number;
  };
  /** The IIIF plugin's. */
  _infoUrl?: string;
  x?: number;
  y?: number;
  maxNativeZoom?: number;
  _tileZoom?: number;
  getTileSize(): Point & { clone(): Point };
  getTileUrl?(coords: Point): string;
  createTile(coords: Point, done: () => void): unknown;
}

interface LeafletMap {
  getContainer(): HTMLElement;
  eachLayer(visit: (layer: Layer) => void): void;
  project(place: unknown, zoom: number): Point;
  on(events: string, handler: () => void): void;
}

/** The control that offers a choice of layers. */
interface Chooser {
  _map?: LeafletMap | null;
  _layerControlInputs: (HTMLInputElement & { layerId: number })[];
  _getLayer(id: number): { layer: Layer };
}

let maps: () => LeafletMap[] = () => [];
let choosers: () => Chooser[] = () => [];

/** The IIIF plugin knows no book. Its pages offer each canvas as a base layer, or have controls of their own. */
function turnOf(map: LeafletMap): Turn | undefined {
  const offered = choosers()
    .filter(({ _map }) => _map === map)
    .flatMap((chooser) =>
      chooser._layerControlInputs.map((input) => ({
        input,
        url: chooser._getLayer(input.layerId).layer._infoUrl,
      })),
    )
    .flatMap(({ input, url }) => (url && input.type === 'radio' ? { input, name: imageName(url) } : []));
  if (offered.length < 2) return undefined;
  return (position, { positions }) =>
    offered.find(({ name }) => positions.get(name) === position)?.input.click();
}

/** The scan's size at its highest zoom, if its corner is that of the first tile. */
function sizeOf(map: LeafletMap, layer: Layer, zoom: number): Point | undefined {
  const { bounds, width = layer.x, height = layer.y } = layer.options;
  if (width && height) return { x: width, y: height };
  if (!bounds) return undefined;
  const corners = Array.isArray(bounds) ? bounds : [bounds.getNorthWest(), bounds.getSouthEast()];
  const points = corners.map((corner) => map.project(corner, zoom));
  const [xs, ys] = [points.map(({ x }) => Math.round(x)), points.map(({ y }) => Math.round(y))];
  return Math.min(...xs) === 0 && Math.min(...ys) === 0
    ? { x: Math.max(...xs), y: Math.max(...ys) }
    : undefined;
}

function tilesOf(layer: Layer, size: Point, highest: number): Tiles {
  const lowest = Math.max(0, layer.options.minNativeZoom ?? layer.options.minZoom ?? 0);
  const tile = layer.getTileSize();
  // A layer names its tiles by the zoom that it shows, so a stand-in that shows another one is asked.
  const at = (level: number): Layer =>
    Object.create(layer, { _tileZoom: { value: lowest + level } }) as Layer;
  const coords = (level: number, { column, row }: Cell): Point =>
    Object.assign(tile.clone(), { x: column, y: row, z: lowest + level });
  const levelAt = (level: number): Level => {
    const scale = 2 ** (lowest + level - highest);
    const [width, height] = [Math.ceil(size.x * scale), Math.ceil(size.y * scale)];
    return { width, height, tileWidth: tile.x, tileHeight: tile.y, overlap: 0 };
  };
  return {
    levels: () => Array.from({ length: highest - lowest + 1 }, (_, level) => levelAt(level)),
    shown: () => Math.max(0, Math.min(layer._tileZoom ?? lowest, highest) - lowest),
    url: (level, cell) => at(level).getTileUrl?.(coords(level, cell)) ?? '',
    load: (level, cell) => void at(level).createTile(coords(level, cell), () => undefined),
  };
}

function see(map: LeafletMap, layer: Layer): FoundPicture[] {
  if (!layer.getTileUrl || layer.options.opacity === 0) return [];
  const highest = layer.maxNativeZoom ?? layer.options.maxNativeZoom ?? layer.options.maxZoom ?? 0;
  const size = sizeOf(map, layer, highest);
  const element = map.getContainer();
  const seen = { element, viewer: 'Leaflet', area: shownArea(element), state: 'shown' } as const;
  if (!size && layer._infoUrl !== undefined)
    return [{ ...seen, kind: 'tiled', key: '', state: 'loading', width: 0, height: 0 }];
  if (!size || size.x > WIDEST_MAP_SCAN) return [{ ...seen, kind: 'unknown', key: '', width: 0, height: 0 }];
  const tiles = tilesOf(layer, size, highest);
  const key = tiles.url(0, { column: 0, row: 0 });
  const picture = { ...seen, kind: 'tiled', key, width: size.x, height: size.y, tiles } as const;
  return [{ ...picture, book: manifestBook(picture, turnOf(map)) }];
}

/** Leaflet 1 with a tile layer that states its bounds. One with an image overlay is read as an `<img>`. */
export const leaflet: Adapter = {
  watch(changed) {
    maps = watchInstances<LeafletMap>(
      '_zoomBoundLayers',
      (made) => typeof made.eachLayer === 'function',
      (map) => map.on('layeradd', changed),
    );
    choosers = watchInstances<Chooser>('_layerControlInputs', (made) => '_getLayer' in made, changed);
  },
  look: () =>
    maps().flatMap((map) => {
      const seen: FoundPicture[] = [];
      map.eachLayer((layer) => seen.push(...see(map, layer)));
      return seen;
    }),
};
