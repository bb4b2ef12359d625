import type { Cell, Level } from '../../../policy/detail.ts';
import { WIDEST_MAP_SCAN } from '../probe/adapter.ts';
import type { Adapter, FoundPicture, Tiles } from '../probe/adapter.ts';
import { watchCompiledInstances, watchInstances } from '../probe/instances.ts';
import { shownArea } from '../probe/layout.ts';
import { manifestBook } from '../probe/loaded-manifests.ts';
import { looseImage } from '../probe/loose-images.ts';

type Extent = [left: number, bottom: number, right: number, top: number];
type Coord = [z: number, x: number, y: number];

// The builds of versions 3 and 4 lack the methods that are optional here.

interface Grid {
  getExtent?(): Extent | null;
  getOrigin(z: number): [x: number, y: number];
  getMinZoom(): number;
  getMaxZoom(): number;
  getResolution(z: number): number;
  getTileSize(z: number): number | [width: number, height: number];
  getTileCoordForCoordAndZ(point: number[], z: number): Coord;
  getZForResolution(resolution: number, direction?: unknown): number;
}

interface Source {
  zDirection?: unknown;
  getTileGrid?(): Grid | null;
  getTilePixelRatio?(ratio: number): number;
  getTileUrlFunction(): (coord: Coord, ratio: number, projection: unknown) => string | undefined;
  getTileLoadFunction(): (tile: object, url: string) => void;
  getTile?(z: number, x: number, y: number, ratio: number, projection: unknown): { load(): void };
}

interface Layer {
  getVisible(): boolean;
  getOpacity(): number;
  getSource?(): Source | null;
  getLayers?(): { getArray(): Layer[] };
}

interface OlMap {
  getViewport(): HTMLElement;
  getLayerGroup(): Layer & { on(event: string, handler: () => void): void };
  getView(): { getResolution(): number | undefined; getProjection(): unknown };
}

let maps: () => OlMap[] = () => [];

function sourcesOf(layer: Layer): Source[] {
  if (!layer.getVisible() || layer.getOpacity() === 0) return [];
  return layer.getLayers?.().getArray().flatMap(sourcesOf) ?? [layer.getSource?.() ?? []].flat();
}

/** What a source's function for loading needs of a tile. The library's own asks for the image by a shortened name. */
function standInTile(coord: Coord): object {
  const image = looseImage();
  return new Proxy({}, { get: (_, name) => () => (name === 'getTileCoord' ? coord : image) });
}

function tilesOf(map: OlMap, source: Source, grid: Grid, [left, bottom, right, top]: Extent): Tiles {
  const lowest = grid.getMinZoom();
  const ratio = source.getTilePixelRatio?.(1) ?? 1;
  const projection = map.getView().getProjection();
  const levelAt = (level: number): Level => {
    const unit = grid.getResolution(lowest + level) / ratio;
    const [across = 0, down = across] = [grid.getTileSize(lowest + level)].flat();
    const pixels = (length: number): number => Math.ceil(length / unit - 1e-6);
    const tile = { tileWidth: Math.round(across * ratio), tileHeight: Math.round(down * ratio), overlap: 0 };
    return { width: pixels(right - left), height: pixels(top - bottom), ...tile };
  };
  // Versions count rows in different directions, so the grid is asked for the tile at a point.
  const coordOf = (level: number, { column, row }: Cell): Coord => {
    const { tileWidth, tileHeight } = levelAt(level);
    const unit = grid.getResolution(lowest + level) / ratio;
    const point = [left + (column + 0.5) * tileWidth * unit, top - (row + 0.5) * tileHeight * unit];
    return grid.getTileCoordForCoordAndZ(point, lowest + level);
  };
  const url: Tiles['url'] = (level, cell) =>
    source.getTileUrlFunction()(coordOf(level, cell), 1, projection) ?? '';
  return {
    levels: () => Array.from({ length: grid.getMaxZoom() - lowest + 1 }, (_, level) => levelAt(level)),
    shown: () =>
      grid.getZForResolution(map.getView().getResolution() ?? Infinity, source.zDirection) - lowest,
    url,
    load(level, cell) {
      const coord = coordOf(level, cell);
      if (source.getTile) source.getTile(...coord, 1, projection).load();
      else source.getTileLoadFunction()(standInTile(coord), url(level, cell));
    },
  };
}

/** Without the method, it is the one list of four numbers that has the grid's origin as its upper left corner. */
function extentOf(grid: Grid): Extent | undefined {
  const [x, y] = grid.getOrigin(grid.getMaxZoom());
  const held: unknown[] = grid.getExtent ? [grid.getExtent()] : Object.values(grid);
  return held.find(
    (each): each is Extent => Array.isArray(each) && each.length === 4 && each[0] === x && each[3] === y,
  );
}

function see(map: OlMap, source: Source): FoundPicture[] {
  const grid = source.getTileGrid?.();
  const extent = grid && extentOf(grid);
  if (!grid || !extent) return [];
  const tiles = tilesOf(map, source, grid, extent);
  const original = tiles.levels().at(-1);
  if (!original || original.width > WIDEST_MAP_SCAN) return [];
  const element = map.getViewport();
  const { width, height } = original;
  const key = tiles.url(0, { column: 0, row: 0 });
  const area = shownArea(element);
  const book = manifestBook({ kind: 'tiled', key });
  return [
    { element, viewer: 'OpenLayers', kind: 'tiled', key, area, state: 'shown', width, height, tiles, book },
  ];
}

/** OpenLayers 3 to 10 with a tile layer. One that draws a single image is read as a canvas. */
export const openLayers: Adapter = {
  watch(changed) {
    const found = (map: OlMap): void => map.getLayerGroup().on('change', () => queueMicrotask(changed));
    const plain = watchInstances<OlMap>(
      'tileQueue_',
      (made) => typeof made.getLayerGroup === 'function',
      found,
    );
    const compiled = watchCompiledInstances<OlMap>('getLayerGroup', found);
    maps = () => [...new Set([...plain(), ...compiled()])];
  },
  look: () => maps().flatMap((map) => sourcesOf(map.getLayerGroup()).flatMap((source) => see(map, source))),
};
