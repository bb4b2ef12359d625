import OpenSeadragon from 'openseadragon';
import type { Region } from '../../../policy/region.ts';

/** Around a find's lines, as a share of the scan's width. */
const MARGIN = 0.015;
/** Anything smaller was a click. */
const SMALLEST_DRAWN = 0.004;

/**
 * OpenSeadragon on one picture. All boxes are in shares of the picture's sides. The picture is an overlay on a
 * source without tiles: the browser then draws it by itself, three times as fast as into a canvas.
 */
export class DeepZoom {
  /** While it is set, dragging draws a box in place of moving the picture. */
  isDrawing = false;
  readonly #viewer: OpenSeadragon.Viewer;
  #tallness = 1;
  #marks: HTMLElement[] = [];

  constructor(element: HTMLElement, label: string, onDrawn: (box: Region) => void) {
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
    this.#hearDrawing(onDrawn);
  }

  #hearDrawing(onDrawn: (box: Region) => void): void {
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
      if (box && Math.min(box.width, box.height) >= SMALLEST_DRAWN) onDrawn(box);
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

  /** The picture has loaded. */
  open(picture: HTMLImageElement, opened: () => void): void {
    const viewer = this.#viewer;
    const { naturalWidth: width, naturalHeight: height } = picture;
    this.#tallness = height / width;
    viewer.addOnceHandler('open', () => {
      viewer.addOverlay({ element: picture, location: this.#rectOf({ x: 0, y: 0, width: 1, height: 1 }) });
      opened();
    });
    viewer.open({
      tileSource: {
        width,
        height,
        tileSize: Math.max(width, height),
        tileExists: () => false,
        getTileUrl: () => '',
      },
    });
  }

  close(): void {
    this.#viewer.removeAllHandlers('open');
    this.#viewer.close();
  }

  /** Without a box, the whole picture. */
  fit(box: Region | null, atOnce = false): void {
    const { viewport } = this.#viewer;
    if (box) viewport.fitBounds(this.#rectOf(box, MARGIN), atOnce);
    else viewport.goHome(atOnce);
  }

  mark(boxes: readonly Region[]): void {
    for (const element of this.#marks) this.#viewer.removeOverlay(element);
    this.#marks = boxes.map((box) => {
      const element = Object.assign(document.createElement('div'), { className: 'lines' });
      this.#viewer.addOverlay({ element, location: this.#rectOf(box) });
      return element;
    });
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
