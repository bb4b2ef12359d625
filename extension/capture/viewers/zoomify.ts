import type { Level } from '../../../policy/detail.ts';
import type { Adapter, FoundPicture, Tiles } from '../probe/adapter.ts';
import { listenTo } from '../probe/instances.ts';
import { shownArea } from '../probe/layout.ts';
import { watchTexts } from '../probe/loaded-texts.ts';
import { looseImage } from '../probe/loose-images.ts';
import { zoomifyLevels, zoomifyTile } from './zoomify-pyramid.ts';

const TILE = /^(.*\/)(TileGroup\d+\/(\d+)-\d+-\d+)(\.\w+(?:[?&].*)?)$/;

/** One image's folder on the server. */
interface Folder {
  path: string;
  levels: Level[];
  /** The viewer may end each address differently, to get past caches. */
  endings: Map<string, string>;
  ending: string;
}

const folders = new Map<string, Folder>();
/** The folders of the tiles on a canvas since it was last cleared, each with its highest level there. */
const drawn = new WeakMap<object, Map<Folder, number>>();

function folderAt(path: string): Folder {
  const folder = folders.get(path) ?? { path, levels: [], endings: new Map(), ending: '' };
  folders.set(path, folder);
  return folder;
}

function noteDrawing(canvas: HTMLCanvasElement, source: unknown): void {
  const [, path, tile = '', level, ending = ''] =
    (source instanceof HTMLImageElement && TILE.exec(source.src)) || [];
  if (path === undefined) return;
  const folder = Object.assign(folderAt(path), { ending });
  folder.endings.set(tile, ending);
  const here = drawn.get(canvas) ?? new Map<Folder, number>();
  drawn.set(canvas, here.set(folder, Math.max(here.get(folder) ?? 0, Number(level))));
}

function tilesOf({ path, levels, endings, ending }: Folder, shown: number): Tiles {
  const url: Tiles['url'] = (level, cell) => {
    const tile = zoomifyTile(levels, level, cell);
    if (!endings.has(tile)) endings.set(tile, ending);
    return path + tile + (endings.get(tile) ?? '');
  };
  return {
    levels: () => levels,
    shown: () => Math.min(shown, levels.length - 1),
    url,
    load: (level, cell) => void (looseImage().src = url(level, cell)),
  };
}

function see(element: Element, canvases: HTMLCanvasElement[]): FoundPicture {
  const all = canvases.flatMap((canvas) => [...(drawn.get(canvas) ?? [])]);
  const [folder] = all[0] ?? [];
  const original = folder?.levels.at(-1);
  const seen = { element, viewer: 'Zoomify', area: shownArea(element), state: 'shown' } as const;
  if (!folder || !original || all.some(([other]) => other !== folder))
    return { ...seen, kind: 'unknown', key: '', width: 0, height: 0 };
  const tiles = tilesOf(folder, Math.max(...all.map(([, level]) => level)));
  return { ...seen, kind: 'tiled', key: folder.path, width: original.width, height: original.height, tiles };
}

/**
 * Zoomify's own viewer, or any other that draws its tiles on a canvas. It is known by what it loads and draws,
 * since the viewer's variables name the next image while the last is still shown.
 */
export const zoomify: Adapter = {
  watch() {
    const properties = /ImageProperties\.xml$/;
    watchTexts(properties, (url, xml) => (folderAt(new URL('.', url).href).levels = zoomifyLevels(xml)));
    const context = CanvasRenderingContext2D.prototype;
    listenTo(context, 'drawImage', ({ canvas }, [source]) => noteDrawing(canvas, source));
    listenTo(context, 'clearRect', ({ canvas }) => drawn.delete(canvas));
  },
  look(isTaken) {
    const canvases = [...document.querySelectorAll('canvas')].filter(
      (each) => drawn.has(each) && !isTaken(each),
    );
    // Zoomify's viewer lays several canvases over each other.
    const viewerOf = (canvas: Element): Element => canvas.closest('#ViewerDisplay') ?? canvas;
    return [...new Set(canvases.map(viewerOf))].map((element) =>
      see(
        element,
        canvases.filter((canvas) => element.contains(canvas)),
      ),
    );
  },
};
