import { hasShapeOf } from '../../../policy/detail.ts';
import type { Size } from '../../../policy/detail.ts';
import { imageNumber } from '../../../policy/image-number.ts';
import { StromError } from '../../../protocol/errors.ts';
import { jsonOf } from '../../platform/json.ts';
import { imageInfoOf, serviceAddress, sizeOf } from './iiif-image.ts';
import { field, idOf, many, textField } from './linked-data.ts';
import type { Target } from './target.ts';

interface Canvas {
  labels: string[];
  /** A canvas without an image keeps its place in the book. */
  target: Target | undefined;
}

function labelsOf(label: unknown): string[] {
  return many(label)
    .flatMap((each) => (typeof each === 'object' && each ? Object.values(each).flat() : [each]) as unknown[])
    .filter((each) => typeof each === 'string');
}

/** An image may have other services too, such as one for logging in. */
function isImageService(service: unknown): boolean {
  const kinds = JSON.stringify(['@context', 'profile', 'type', '@type'].map((name) => field(service, name)));
  return imageInfoOf(service).version !== undefined || /level[012]|^\[[nul,]+\]$/.test(kinds);
}

/** An image's entry often describes a preview, and only its canvas the scan. */
function largerOf(image: Size | undefined, canvas: Size | undefined): Size | undefined {
  if (!image || !canvas) return image ?? canvas;
  return canvas.width > image.width && hasShapeOf(image, canvas) ? canvas : image;
}

function targetOf(body: unknown, canvas: unknown, base: string | undefined): Target | undefined {
  const isChoice = textField(body, 'type', '@type')?.endsWith('Choice') === true;
  const image = isChoice ? many(field(body, 'default', 'items', 'item'))[0] : body;
  if (/Sound|Video|Text/.test(textField(image, 'type', '@type') ?? '')) return undefined;
  const service = many(field(image, 'service')).find(isImageService);
  const id = idOf(service, base);
  if (id !== undefined) {
    const info = imageInfoOf(service);
    const stated = info.size ?? largerOf(sizeOf(image), sizeOf(canvas));
    return { url: serviceAddress(id), service: { ...info, size: info.size ?? sizeOf(image) }, stated };
  }
  const url = idOf(image, base);
  return url === undefined ? undefined : { url };
}

function canvasOf(canvas: unknown, base: string | undefined): Canvas {
  const pages = many(field(canvas, 'items')).flatMap((page) => many(field(page, 'items')));
  const paintings = [...many(field(canvas, 'images')), ...pages];
  // Of several images on one canvas, a piece must not be filed as the page.
  const isWhole = (painting: unknown): boolean =>
    paintings.length === 1 || !JSON.stringify(field(painting, 'on', 'target') ?? '').includes('xywh=');
  const body = many(field(paintings.find(isWhole), 'resource', 'body'))[0];
  return { labels: labelsOf(field(canvas, 'label')), target: targetOf(body, canvas, base) };
}

/** The canvases of a manifest of Presentation API 2 or 3, in the book's order. */
export function canvasesOf(text: string, base: string | undefined): Canvas[] {
  const manifest = jsonOf(text);
  if (textField(manifest, 'type', '@type')?.endsWith('Collection')) {
    throw new StromError(
      'bad-source',
      'That is a IIIF collection of several books.',
      'Give the manifest of the one book.',
    );
  }
  const canvases = many(field(many(field(manifest, 'sequences'))[0], 'canvases') ?? field(manifest, 'items'));
  if (canvases.length > 0) return canvases.map((canvas) => canvasOf(canvas, base));
  throw new StromError(
    'bad-source',
    manifest === undefined
      ? 'That is no IIIF manifest: it is not JSON, or is damaged.'
      : 'That is no IIIF manifest with images in it.',
    'Give a manifest, a list of addresses, or an address with {n} in place of the number.',
  );
}

/** A plain number is a position in the book. One such as `9a` has none, and is found by its label. */
export function canvasFor(canvases: Canvas[], number: string, offset: number): Canvas | undefined {
  if (/^\d+$/.test(number)) return canvases[Number(number) + offset - 1];
  const named = canvases.filter(({ labels }) => labels.some((label) => imageNumber(label) === number));
  return named.length === 1 ? named[0] : undefined;
}
