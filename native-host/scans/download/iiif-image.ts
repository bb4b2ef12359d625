import { READABLE_LONG_SIDE } from '../../../policy/detail.ts';
import type { Size } from '../../../policy/detail.ts';
import { field, many, sizeField } from './linked-data.ts';

/** Where a server states no limit. Unlike infinity, it can be stored as JSON. */
const NO_LIMIT = Number.MAX_SAFE_INTEGER;
/** A server that gives no image of this size gives none that could be read. */
const SMALLEST_LONG_SIDE = 1000;

/** What a manifest or an `info.json` says of an image and its server. */
export interface ImageInfo {
  version: 1 | 2 | 3 | undefined;
  size: Size | undefined;
  limits: { width: number; height: number; area: number } | undefined;
  /** Which ways of naming a size the server takes. Level 0 has only the `sizes`, beside the largest. */
  level: number | undefined;
  /** The sizes that the server lists, the largest first. */
  sizes: Size[];
}

export function sizeOf(value: unknown): Size | undefined {
  const [width, height] = [sizeField(value, 'width'), sizeField(value, 'height')];
  return width && height ? { width, height } : undefined;
}

export function imageInfoOf(service: unknown): ImageInfo {
  const profile = many(field(service, 'profile'));
  const names = [...many(field(service, '@context')), field(service, 'type', '@type'), ...profile]
    .filter((name) => typeof name === 'string')
    .join(' ');
  const version = /(?:\/image\/|ImageService|\/image-api\/)([123])/.exec(names)?.[1];
  const level = /level([012])/.exec(names)?.[1];
  // Version 3 states its limits at the top, version 2 in the profile.
  const limit = (name: string): number | undefined =>
    [service, ...profile].map((place) => sizeField(place, name)).find(Boolean);
  const [width, height, area] = ['maxWidth', 'maxHeight', 'maxArea'].map(limit);
  return {
    version: version === undefined ? undefined : (Number(version) as 1 | 2 | 3),
    size: sizeOf(service),
    limits:
      (width ?? height ?? area) === undefined
        ? undefined
        : { width: width ?? NO_LIMIT, height: height ?? width ?? NO_LIMIT, area: area ?? NO_LIMIT },
    level: level === undefined ? undefined : Number(level),
    sizes: many(field(service, 'sizes'))
      .flatMap((each) => sizeOf(each) ?? [])
      .sort((one, other) => other.width - one.width),
  };
}

function fitsIn({ limits }: ImageInfo, { width, height }: Size): boolean {
  return !limits || (width <= limits.width && height <= limits.height && width * height <= limits.area);
}

/** The widest copy that the limits allow, and never one larger than the original. */
function widestOf(info: ImageInfo, size: Size): number {
  const { limits } = info;
  if (!limits || fitsIn(info, size)) return size.width;
  const shape = size.height / size.width;
  let width = Math.floor(Math.min(limits.width, limits.height / shape, Math.sqrt(limits.area / shape)));
  // The server may round the height up.
  const least = Math.max(1, width - 1000);
  while (width > least && !fitsIn(info, { width, height: Math.ceil((width * size.height) / size.width) }))
    width--;
  return Math.max(1, width);
}

/** The ways of asking for an image, from the largest to the smallest. */
export const SIZE_FORMS = ['largest', 'percent', 'exact', 'readable', 'small'] as const;
export type SizeForm = (typeof SIZE_FORMS)[number];

/** Each form as this server spells it. It has none of a form that its level or its limits rule out. */
export function sizesOnOffer(info: ImageInfo): Record<SizeForm, string | undefined> {
  const { version, size, limits, level = 2 } = info;
  const isWhole = !limits || (size !== undefined && fitsIn(info, size));
  const listed = (longSide: number): string | undefined => {
    const best = info.sizes.find(
      (each) => fitsIn(info, each) && Math.max(each.width, each.height) <= longSide,
    );
    return best && `${best.width},${version === 3 ? best.height : ''}`;
  };
  function within(longSide: number): string | undefined {
    if (level === 0) return listed(longSide);
    if (!size) return level === 2 ? `!${longSide},${longSide}` : `${longSide},`;
    const width = Math.floor((size.width * longSide) / Math.max(size.width, size.height));
    if (width >= widestOf(info, size)) return undefined;
    return level === 2 ? `!${longSide},${longSide}` : `${Math.max(1, width)},`;
  }
  function largest(): string {
    if (isWhole) return version === 3 ? 'max' : 'full';
    if (!size) return 'max';
    return level === 0 ? (listed(NO_LIMIT) ?? 'max') : `${widestOf(info, size)},`;
  }
  function exact(): string | undefined {
    if (level === 0) return listed(NO_LIMIT);
    if (!size) return undefined;
    const width = widestOf(info, size);
    return level === 2 ? `!${width},${Math.ceil((width * size.height) / size.width)}` : `${width},`;
  }
  return {
    largest: largest(),
    percent: isWhole && level >= (version === 3 ? 2 : 1) ? 'pct:100' : undefined,
    exact: exact(),
    readable: within(READABLE_LONG_SIDE),
    small: within(SMALLEST_LONG_SIDE),
  };
}

/** By default the whole image, as large as the server's limits allow. */
export function imageAddress(
  service: string,
  info: ImageInfo,
  size = sizesOnOffer(info).largest,
  region = 'full',
): string {
  return `${service}/${region}/${size ?? 'max'}/0/${info.version === 1 ? 'native' : 'default'}.jpg`;
}

/** The service behind an address that asks for a whole image at its largest. */
export function serviceBehind(url: string): { url: string; service: ImageInfo } | undefined {
  const [, service, size, quality] = /^([^?]+)\/full\/(full|max)\/0\/(default|native)\.jpg$/.exec(url) ?? [];
  const version = quality === 'native' ? 1 : size === 'max' ? 3 : 2;
  return service === undefined ? undefined : { url: service, service: { ...imageInfoOf({}), version } };
}

export function serviceAddress(id: string): string {
  return id.replace(/\/(?:info\.json)?$/, '');
}
