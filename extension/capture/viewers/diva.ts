import type { Size } from '../../../policy/detail.ts';
import type { Adapter, FoundPicture, Tiles } from '../probe/adapter.ts';
import { watchInstances } from '../probe/instances.ts';
import { inViewer, overlapOf, shownArea } from '../probe/layout.ts';
import type { Box } from '../probe/layout.ts';
import { imageWidthAt } from '../probe/loaded-manifests.ts';
import { looseImage } from '../probe/loose-images.ts';
import { textOf } from '../probe/manifest.ts';

interface Page {
  /** Its size at each zoom level. */
  d: { w: number; h: number }[];
  /** Its label. */
  l: unknown;
  url: string;
  canvas: string;
}

interface Manifest {
  pages: Page[];
  getPageImageTiles(index: number, zoom: number, tile: Size): { cols: number; tiles: { url: string }[] };
}

interface Renderer {
  _canvas: HTMLCanvasElement;
  layout: { dimensions: Size; getPageRegion(index: number, options: { includePadding: true }): Box };
  getRenderedPages(): number[];
}

interface Diva {
  settings: {
    manifest: Manifest | null;
    renderer: Renderer | null;
    viewport: Size & { top: number; left: number };
    outerElement: HTMLElement;
    inGrid: boolean;
    zoomLevel: number;
    maxZoomLevel: number;
    tileWidth: number;
    tileHeight: number;
  };
  gotoPageByIndex(index: number): void;
}

let viewers: () => Diva[] = () => [];

function tilesOf({ settings }: Diva, manifest: Manifest, index: number): Tiles {
  const { tileWidth, tileHeight } = settings;
  const url: Tiles['url'] = (level, { column, row }) => {
    const { cols, tiles } = manifest.getPageImageTiles(index, level, {
      width: tileWidth,
      height: tileHeight,
    });
    return tiles[row * cols + column]?.url ?? '';
  };
  return {
    levels: () =>
      (manifest.pages[index]?.d ?? [])
        .slice(0, settings.maxZoomLevel + 1)
        .map(({ w: width, h: height }) => ({ width, height, tileWidth, tileHeight, overlap: 0 })),
    shown: () => Math.ceil(settings.zoomLevel),
    url,
    load: (level, cell) => void (looseImage('anonymous').src = url(level, cell)),
  };
}

/** Where a page lies in the window. A document that is smaller than the canvas is drawn in its middle. */
function boxOf({ settings: { viewport } }: Diva, { _canvas, layout }: Renderer, index: number): Box {
  const canvas = _canvas.getBoundingClientRect();
  const x = canvas.left - viewport.left + Math.max(0, viewport.width - layout.dimensions.width) / 2;
  const y = canvas.top - viewport.top + Math.max(0, viewport.height - layout.dimensions.height) / 2;
  const { left, top, right, bottom } = layout.getPageRegion(index, { includePadding: true });
  return overlapOf(canvas, { left: left + x, top: top + y, right: right + x, bottom: bottom + y });
}

/** Diva takes a canvas's size for its image's, and so shows only a corner of a larger image. */
function isCut(page: Page | undefined, index: number): boolean {
  return !page || imageWidthAt(index, page.canvas) > (page.d.at(-1)?.w ?? 0) * 1.01;
}

function see(diva: Diva): FoundPicture[] {
  const { manifest, renderer, inGrid, outerElement: element } = diva.settings;
  if (!manifest || !renderer || inGrid) return [];
  const { pages } = manifest;
  const leaves = renderer.getRenderedPages().map((index): FoundPicture => {
    const tiles = tilesOf(diva, manifest, index);
    const { width = 0, height = 0 } = tiles.levels().at(-1) ?? {};
    return {
      ...{ element, viewer: 'Diva', state: 'shown', width, height, tiles },
      kind: isCut(pages[index], index) ? 'unknown' : 'tiled',
      key: tiles.url(0, { column: 0, row: 0 }),
      area: shownArea(renderer._canvas, boxOf(diva, renderer, index)),
      book: {
        id: `${pages[0]?.url ?? ''} ${pages.length}`,
        position: index + 1,
        count: pages.length,
        label: (position) => textOf(pages[position - 1]?.l),
        turn: (position) => diva.gotoPageByIndex(position - 1),
      },
    };
  });
  return inViewer(element, leaves);
}

/** Diva 6 scrolls through a manifest on one canvas. A page's tiles and its position come from the same index. */
export const diva: Adapter = {
  watch(changed) {
    viewers = watchInstances<Diva>('divaState', (made) => 'gotoPageByIndex' in made, changed);
  },
  look: () => viewers().flatMap(see),
};
