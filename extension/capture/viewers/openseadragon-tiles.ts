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
  _imageLoader: { addJob(job: { src: string; tile?: Tile; [option: string]: unknown }): unknown };
  _getTile?(x: number, y: number, level: number, time: number, count: Point, ...world: number[]): Tile;
}

const watchedLoaders = new WeakSet<object>();
/** The address under which each tile was last requested. Some pages sign it anew every time. */
const requested = new WeakMap<Tile, string>();
/** The tiles that we had loaded, since version 2 keeps its own way to make one private. */
const loadedByUs = new WeakMap<TiledImage, Map<string, Tile>>();

function levelOf(source: Source, level: number): Level {
  const scale = source.getLevelScale(level);
  const stated = source.levelSizes?.[level] ?? source.levels?.[level];
  const zoomify = source.imageSizes?.[level];
  const width = stated?.width ?? zoomify?.x ?? Math.ceil(source.dimensions.x * scale);
  const height = stated?.height ?? zoomify?.y ?? Math.ceil(source.dimensions.y * scale);
  const count = source.getNumTiles(level);
  // A pyramid of whole images may state no size for its tiles.
  const tileWidth = Math.max(source.getTileWidth(level) || 0, count.x === 1 ? width : 0);
  const tileHeight = Math.max(source.getTileHeight(level) || 0, count.y === 1 ? height : 0);
  return {
    width: Math.min(width, count.x * tileWidth),
    height: Math.min(height, count.y * tileHeight),
    tileWidth,
    tileHeight,
    overlap: source.tileOverlap,
  };
}

/** The address that a tile would be requested under now. */
export function addressOf(source: Source, level: number, { column, row }: Cell): string {
  const address = source.getTileUrl(level, column, row);
  return typeof address === 'function' ? address() : address;
}

function watchRequests(loader: TiledImage['_imageLoader']): void {
  if (watchedLoaders.has(loader)) return;
  watchedLoaders.add(loader);
  const addJob = loader.addJob.bind(loader);
  loader.addJob = (job) => {
    if (job.tile) requested.set(job.tile, job.src);
    return addJob(job);
  };
}

const nameOf = (level: number, { column, row }: Cell): string => [level, column, row].join();

function urlOf(item: TiledImage, level: number, cell: Cell): string {
  const tile =
    loadedByUs.get(item)?.get(nameOf(level, cell)) ?? item.tilesMatrix[level]?.[cell.column]?.[cell.row];
  if (!tile) return addressOf(item.source, level, cell);
  return requested.get(tile) ?? tile.getUrl?.() ?? tile.url;
}

function load(item: TiledImage, level: number, cell: Cell): void {
  const { source } = item;
  const { column, row } = cell;
  const src = addressOf(source, level, cell);
  const tile = item._getTile?.(column, row, level, Date.now(), source.getNumTiles(level), 1, 1) ?? {
    level,
    url: src,
    ajaxHeaders: { ...item.ajaxHeaders, ...source.getTileAjaxHeaders?.(level, column, row) },
  };
  loadedByUs.set(item, (loadedByUs.get(item) ?? new Map<string, Tile>()).set(nameOf(level, cell), tile));
  item._imageLoader.addJob({
    src,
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
}

export function tilesOf(item: TiledImage): Tiles {
  const { source } = item;
  const { minLevel, maxLevel } = source;
  watchRequests(item._imageLoader);
  return {
    levels: () =>
      Array.from({ length: maxLevel - minLevel + 1 }, (_, index) => levelOf(source, minLevel + index)),
    shown() {
      const drawn = item.lastDrawn
        .flat()
        .flatMap((each) => (each ? ('tile' in each ? each.tile : each) : []));
      return Math.max(minLevel, ...drawn.map(({ level }) => level)) - minLevel;
    },
    url: (level, cell) => urlOf(item, minLevel + level, cell),
    load: (level, cell) => load(item, minLevel + level, cell),
  };
}
