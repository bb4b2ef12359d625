import type { Size } from '../../../policy/detail.ts';
import type { Adapter, FoundPicture } from '../probe/adapter.ts';
import { origins } from '../probe/blobs.ts';
import { listenTo } from '../probe/instances.ts';
import { allOf, areaOf, overlapOf, shownArea } from '../probe/layout.ts';
import type { Box } from '../probe/layout.ts';

interface Picture extends Size {
  url: string;
}

/** A picture on a canvas. Without one, it is something of which we do not know the origin. */
interface Drawing {
  picture: Picture | undefined;
  box: Box;
}

const MOST_DRAWINGS = 50;
/** Less of the canvas than this is an icon or an overview. */
const LEAST_SHARE = 0.1;

const drawings = new WeakMap<object, Drawing[]>();
const lastSeen = new WeakMap<object, string | undefined>();

/** The one picture that fills a canvas. Several side by side are the tiles of a viewer we do not know. */
function pictureOn(surface: object): Picture | undefined {
  const all = drawings.get(surface) ?? [];
  const largest = Math.max(0, ...all.map(({ box }) => areaOf(box)));
  const main = all.filter(({ box }) => areaOf(box) > largest * LEAST_SHARE);
  const [first] = main;
  return main.every(({ picture }) => picture?.url === first?.picture?.url) ? first?.picture : undefined;
}

function pictureOf(source: unknown): Picture | undefined {
  if (source instanceof HTMLImageElement)
    return { url: source.currentSrc, width: source.naturalWidth, height: source.naturalHeight };
  if (!(source instanceof ImageBitmap)) return pictureOn(source as object);
  const url = origins.get(source);
  return url === undefined ? undefined : { url, width: source.width, height: source.height };
}

/** The part of its canvas that a call covers. */
function boxOf(context: CanvasRenderingContext2D, [x = 0, y = 0, width = 0, height = 0]: number[]): Box {
  const matrix = context.getTransform();
  const corners = [x, x + width].flatMap((across) =>
    [y, y + height].map((down) => matrix.transformPoint({ x: across, y: down })),
  );
  const [xs, ys] = [corners.map((corner) => corner.x), corners.map((corner) => corner.y)];
  const box = {
    left: Math.min(...xs),
    top: Math.min(...ys),
    right: Math.max(...xs),
    bottom: Math.max(...ys),
  };
  return overlapOf(box, { left: 0, top: 0, right: context.canvas.width, bottom: context.canvas.height });
}

function cover(surface: HTMLCanvasElement, box: Box, added: Drawing[]): void {
  const kept = (drawings.get(surface) ?? []).filter(
    (old) =>
      areaOf(overlapOf(old.box, box)) < areaOf(old.box) * 0.7 &&
      !added.some(({ picture }) => picture && picture.url === old.picture?.url),
  );
  drawings.set(surface, [...kept, ...added].slice(-MOST_DRAWINGS));
}

function inherit(result: unknown, url: string | undefined): void {
  if (url === undefined) return;
  (result as Promise<object>).then((made) => origins.set(made, url), console.debug);
}

function see(element: HTMLCanvasElement): FoundPicture {
  const picture = pictureOn(element);
  const seen = { element, viewer: 'canvas', area: shownArea(element), state: 'shown' } as const;
  if (!picture) return { ...seen, kind: 'unknown', key: '', width: 0, height: 0 };
  return { ...seen, kind: 'whole', key: picture.url, width: picture.width, height: picture.height };
}

/** A whole image drawn on a canvas. What is saved is the file that was drawn, never the canvas. */
export const canvas: Adapter = {
  watch(changed) {
    const context = CanvasRenderingContext2D.prototype;
    listenTo(context, 'drawImage', (self, [source, ...numbers]) => {
      const picture = pictureOf(source);
      const { width, height } = picture ?? (source as Size);
      const box = boxOf(
        self,
        (numbers.length === 2 ? [...numbers, width, height] : numbers.slice(-4)) as number[],
      );
      if (areaOf(box) === 0) return;
      cover(self.canvas, box, [{ picture, box }]);
      // A viewer draws many times a second, and all of a frame's drawing belongs together.
      queueMicrotask(() => {
        const url = pictureOn(self.canvas)?.url;
        if (lastSeen.get(self.canvas) === url) return;
        lastSeen.set(self.canvas, url);
        if (self.canvas.isConnected) changed();
      });
    });
    listenTo(context, 'clearRect', (self, numbers) =>
      cover(self.canvas, boxOf(self, numbers as number[]), []),
    );
    listenTo(window, 'createImageBitmap', (_, [source], result) =>
      inherit(result, source instanceof HTMLImageElement ? source.currentSrc : origins.get(source as object)),
    );
  },
  look(isTaken) {
    const all = allOf<HTMLCanvasElement>('canvas')
      .filter((element) => !isTaken(element))
      .map(see);
    // Viewers lay an empty canvas over the scan, for marks and measuring.
    const isOverlay = ({ element }: FoundPicture): boolean =>
      !drawings.get(element)?.length && all.some(({ kind }) => kind === 'whole');
    return all.filter((seen) => !isOverlay(seen));
  },
};
