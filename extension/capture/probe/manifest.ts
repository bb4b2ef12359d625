interface Canvas {
  id: string;
  label: string;
  /** The greatest that it states for an image or its service, and 0 if none. */
  imageWidth: number;
  /** It keeps the place of a page of which there is no image. */
  isEmpty: boolean;
}

/** What a IIIF manifest of Presentation API 2 or 3 says of its book. */
export interface Manifest {
  id: string;
  canvases: Canvas[];
  /** By the `imageName` of each image and image service. One that several canvases show has position 0. */
  positions: Map<string, number>;
}

/** Region, size, rotation and quality, which follow a service's address in the Image API. */
const IMAGE_REQUEST = /\/(full|square|(?:pct:)?[\d.,]+)\/[^/]+\/!?[\d.]+\/\w+\.\w+(?:\?.*)?$/;

const many = (value: unknown): unknown[] => (value === undefined || value === null ? [] : [value].flat());

/** All that these fields hold. IIIF gives most values either alone or as a list. */
function within(value: unknown, ...names: string[]): unknown[] {
  return many(value).flatMap((each) =>
    names.flatMap((name) => many((each as Record<string, unknown> | null)?.[name])),
  );
}

/** The first text in a value, however its version nests it. */
export function textOf(value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value !== 'object' || value === null) return '';
  return textOf('@value' in value ? value['@value'] : Object.values(value)[0]);
}

export const idOf = (value: unknown): string =>
  typeof value === 'string' ? value : textOf(within(value, 'id', '@id'));

/** One spelling for an image's address, and for those of a service and its description. */
export function imageName(address: string): string {
  return address
    .replace(/^https?:|\/(?:info\.json(?:\?.*)?)?$/g, '')
    .replace(/%[2-7][\da-f]/gi, decodeURIComponent);
}

/** The names under which a manifest may know the image at this address. Only a tile may be a part of it. */
export function namesOf(address: string, isTile: boolean): string[] {
  const request = IMAGE_REQUEST.exec(address);
  const service = request && (isTile || request[1] === 'full') ? [address.slice(0, request.index)] : [];
  return [address, ...service].map(imageName);
}

function imagesOf(paintings: unknown[]): unknown[] {
  // Of several images on one canvas, a piece must not pass for the page.
  const whole = paintings.filter(
    (painting) =>
      paintings.length === 1 || !JSON.stringify(within(painting, 'on', 'target')).includes('xywh='),
  );
  const bodies = within(whole, 'resource', 'body');
  return [...bodies, ...within(bodies, 'default', 'item', 'items', 'source')];
}

/** A canvas, and the names of its images and their services. */
function readCanvas(json: unknown): { canvas: Canvas; names: Set<string> } {
  const paintings = [...within(json, 'images'), ...within(within(json, 'items'), 'items')];
  const images = imagesOf(paintings);
  const services = within(images, 'service');
  const widths = within([...images, ...services], 'width').map((width) => Number(width) || 0);
  const names = [
    ...services.map(idOf).map(imageName),
    ...images.flatMap((image) => namesOf(idOf(image), false)),
  ];
  const label = textOf(within(json, 'label'));
  return {
    canvas: { id: idOf(json), label, imageWidth: Math.max(0, ...widths), isEmpty: paintings.length === 0 },
    names: new Set(names.filter(Boolean)),
  };
}

/** Nothing, unless this is a manifest of several canvases. Some archives give each scan one of its own. */
export function readManifest(json: unknown): Manifest | undefined {
  if (Array.isArray(json) || !textOf(within(json, 'type', '@type')).endsWith('Manifest')) return undefined;
  const canvases = [...within(within(json, 'sequences')[0], 'canvases'), ...within(json, 'items')];
  if (canvases.length < 2) return undefined;
  const positions = new Map<string, number>();
  const read = canvases.map(readCanvas);
  for (const [at, { names }] of read.entries())
    for (const name of names) positions.set(name, positions.has(name) ? 0 : at + 1);
  return { id: idOf(json), canvases: read.map(({ canvas }) => canvas), positions };
}

/** The one position at which these manifests have an image of one of these names. */
export function findCanvas(
  manifests: readonly Manifest[],
  names: readonly string[],
): { manifest: Manifest; position: number } | undefined {
  const found = manifests.flatMap((manifest) =>
    names
      .flatMap((name) => manifest.positions.get(name) ?? [])
      .slice(0, 1)
      .map((position) => ({ manifest, position })),
  );
  const last = found.at(-1);
  return last?.position && found.every(({ position }) => position === last.position) ? last : undefined;
}
