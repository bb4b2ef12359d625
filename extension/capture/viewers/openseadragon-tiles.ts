import type { Cell, Level, Size } from '../../../policy/detail.ts';
import type { Tiles } from '../probe/adapter.ts';

interface Point {
  x: number;
  y: number;
}

export interface Source {
  type?: string;
  url?: string;
  dimensions: Point;
  minLevel: number;
  maxLevel: number;
  tileOverlap: number;
  /** Where the server states them: IIIF and IIPImage, Zoomify, and a pyramid of whole images. */
  levelSizes?: Partial<Size>[];
  imageSizes?: Point[];
  levels?: Partial<Size>[];
  getLevelScale(level: number): number;
  getNumTiles(level: number): Point;
  getTileWidth(level: number): number;
  getTileHeight(level: number): number;
  getTileUrl(level: number, x: number, y: number): string | (() => string);
  getTileAjaxHeaders?(level: number, x: number, y: number): object;
}

interface Tile {
  level: number;
  url: string;
  getUrl?(): string;
  postData?: unknown;
  ajaxHeaders?: object | null;
}

export interface TiledImage {
  source: Source;
  /** Up to version 4 the tiles themselves, later wrapped, and between two frames in lists. */
  lastDrawn: (Tile | { tile: Tile } | { tile: Tile }[] | undefined)[];
  tilesMatrix: Record<number, Record<number, Record<number, Tile | undefined> | undefined> | undefined>;
  loadTilesWithAjax?: boolean;
  ajaxHeaders?: object;
  ajaxWithCredentials?: boolean;
  crossOriginPolicy?: string | false;
  _imageLoader: { addJob(job: object): void };
  _getTile?(x: number, y: number, level: number, time: number, count: Point, ...world: number[]): Tile;
}

/** The tiles that version 2, whose own way to make one is private, was given by us. */
const madeTiles = new WeakMap<TiledImage, Map<string, Tile>>();

function levelOf(source: Source, level: number): Level {
  const scale = source.getLevelScale(level);
  const stated = source.levelSizes?.[level] ?? source.levels?.[level];
  const zoomify = source.imageSizes?.[level];
  const width = stated?.width ?? zoomify?.x ?? Math.ceil(source.dimensions.x * scale);
  const height = stated?.height ?? zoomify?.y ?? Math.ceil(source.dimensions.y * scale);
  const count = source.getNumTiles(level);
  const tileWidth = count.x === 1 ? width : source.getTileWidth(level);
  const tileHeight = count.y === 1 ? height : source.getTileHeight(level);
  return {
    width: Math.min(width, count.x * tileWidth),
    height: Math.min(height, count.y * tileHeight),
    tileWidth,
    tileHeight,
    overlap: source.tileOverlap,
  };
}

function tileAt(item: TiledImage, level: number, { column, row }: Cell): Tile {
  const { source } = item;
  const own =
    item.tilesMatrix[level]?.[column]?.[row] ??
    item._getTile?.(column, row, level, Date.now(), source.getNumTiles(level), 1, 1);
  if (own) return own;
  const made = madeTiles.get(item) ?? new Map<string, Tile>();
  const name = [level, column, row].join();
  const tile = made.get(name) ?? {
    level,
    url: String(source.getTileUrl(level, column, row)),
    ajaxHeaders: { ...item.ajaxHeaders, ...source.getTileAjaxHeaders?.(level, column, row) },
  };
  madeTiles.set(item, made.set(name, tile));
  return tile;
}

const urlOf = (tile: Tile): string => tile.getUrl?.() ?? tile.url;

export function tilesOf(item: TiledImage): Tiles {
  const { source } = item;
  const { minLevel, maxLevel } = source;
  return {
    levels: () =>
      Array.from({ length: maxLevel - minLevel + 1 }, (_, index) => levelOf(source, minLevel + index)),
    shown() {
      const drawn = item.lastDrawn
        .flat()
        .flatMap((each) => (each ? ('tile' in each ? each.tile : each) : []));
      return Math.max(minLevel, ...drawn.map(({ level }) => level)) - minLevel;
    },
    url: (level, cell) => urlOf(tileAt(item, minLevel + level, cell)),
    load(level, cell) {
      const tile = tileAt(item, minLevel + level, cell);
      item._imageLoader.addJob({
        src: urlOf(tile),
        tile,
        source,
        postData: tile.postData,
        loadWithAjax: item.loadTilesWithAjax,
        ajaxHeaders: tile.ajaxHeaders,
        crossOriginPolicy: item.crossOriginPolicy,
        ajaxWithCredentials: item.ajaxWithCredentials,
        // The bytes are read from the browser's record of the request, so the viewer stays as it is.
        callback: () => undefined,
        abort: () => undefined,
      });
    },
  };
}
