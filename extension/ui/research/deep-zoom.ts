import OpenSeadragon from 'openseadragon';
import type { Region } from '../../../policy/region.ts';

/** Around a find's lines, as a share of the scan's width. */
const MARGIN = 0.015;
/** Anything smaller was a click. */
const SMALLEST_DRAWN = 0.004;

interface Listeners {
  /** The picture is on the screen. */
  shown(): void;
  failed(): void;
  drawn(box: Region): void;
}

/** OpenSeadragon on one picture. All boxes are in shares of the picture's sides. */
export class DeepZoom {
  /** While it is set, dragging draws a box in place of moving the picture. */
  isDrawing = false;
  readonly #viewer: OpenSeadragon.Viewer;
  #tallness = 1;

  constructor(element: HTMLElement, label: string, on: Listeners) {
    const viewer = (this.#viewer = OpenSeadragon({
      element,
      drawer: 'canvas',
      showNavigationControl: false,
      animationTime: matchMedia('(prefers-reduced-motion)').matches ? 0 : 0.4,
      maxZoomPixelRatio: 6,
      visibilityRatio: 0.3,
      gestureSettingsMouse: { clickToZoom: false, dblClickToZoom: true },
    }));
    Object.assign(viewer.canvas, { role: 'application', ariaLabel: label });
    // Its letters are ours, and a mirrored page would mislead.
    viewer.addHandler('canvas-key', (event) => {
      if (/^[a-z]$/i.test(event.originalEvent.key)) event.preventDefaultAction = true;
    });
    // Otherwise a scan that is shown small loses its thin strokes.
    viewer.addHandler('tile-drawing', ({ context }) => void (context.imageSmoothingQuality = 'medium'));
    viewer.addHandler('open-failed', () => on.failed());
    viewer.addHandler('update-viewport', () => {
      if (viewer.world.getItemAt(0)?.getTilesToDraw().length) on.shown();
    });
    this.#hearDrawing(on);
  }

  #hearDrawing(on: Listeners): void {
    const viewer = this.#viewer;
    const frame = Object.assign(document.createElement('div'), { className: 'lines drawn' });
    let start: OpenSeadragon.Point | undefined;
    const boxTo = (from: OpenSeadragon.Point, pixel: OpenSeadragon.Point): Region =>
      this.#boxAround([from, viewer.viewport.pointFromPixel(pixel)]);
    viewer.addHandler('canvas-press', ({ position }) => {
      start = this.isDrawing ? viewer.viewport.pointFromPixel(position) : undefined;
    });
    viewer.addHandler('canvas-drag', (event) => {
      if (!start) return;
      event.preventDefaultAction = true;
      viewer.removeOverlay(frame);
      viewer.addOverlay({ element: frame, location: this.#rectOf(boxTo(start, event.position)) });
    });
    viewer.addHandler('canvas-release', ({ position }) => {
      const box = start && boxTo(start, position);
      viewer.removeOverlay(frame);
      if (box && Math.min(box.width, box.height) >= SMALLEST_DRAWN) on.drawn(box);
    });
  }

  /** As much of it as lies on the picture. */
  #boxAround(points: OpenSeadragon.Point[]): Region {
    const within = (share: number): number => Math.min(1, Math.max(0, share));
    const [xs, ys] = [points.map(({ x }) => within(x)), points.map(({ y }) => within(y / this.#tallness))];
    const [x, y] = [Math.min(...xs), Math.min(...ys)];
    return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y };
  }

  #rectOf({ x, y, width, height }: Region, margin = 0): OpenSeadragon.Rect {
    return new OpenSeadragon.Rect(
      x - margin,
      y * this.#tallness - margin,
      width + 2 * margin,
      height * this.#tallness + 2 * margin,
    );
  }

  open(url: string, opened: () => void): void {
    const viewer = this.#viewer;
    viewer.removeAllHandlers('open');
    viewer.addOnceHandler('open', () => {
      this.#tallness = viewer.world.getItemAt(0)?.getBounds().height ?? 1;
      opened();
    });
    viewer.open({ tileSource: { type: 'image', url, buildPyramid: false } });
  }

  close(): void {
    this.#viewer.close();
  }

  /** Without a box, the whole picture. */
  fit(box: Region | null, atOnce = false): void {
    const { viewport } = this.#viewer;
    if (box) viewport.fitBounds(this.#rectOf(box, MARGIN), atOnce);
    else viewport.goHome(atOnce);
  }

  mark(boxes: readonly Region[]): void {
    this.#viewer.clearOverlays();
    for (const box of boxes) {
      const element = Object.assign(document.createElement('div'), { className: 'lines' });
      this.#viewer.addOverlay({ element, location: this.#rectOf(box) });
    }
  }

  zoom(factor: number): void {
    this.#viewer.viewport.zoomBy(factor).applyConstraints();
  }

  turnTo(degrees: number): void {
    this.#viewer.viewport.setRotation(degrees, true);
  }

  get inView(): Region {
    const bounds = this.#viewer.viewport.getBounds();
    return this.#boxAround([bounds.getTopLeft(), bounds.getBottomRight()]);
  }

  destroy(): void {
    this.#viewer.destroy();
  }
}
