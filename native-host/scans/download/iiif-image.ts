import type { Size } from '../../../policy/detail.ts';
import { field, many, sizeField } from './linked-data.ts';

/** What a manifest or an `info.json` says of an image and its server. */
export interface ImageInfo {
  version: 1 | 2 | 3 | undefined;
  size: Size | undefined;
  limits: { width: number; height: number; area: number } | undefined;
  /** A server of level 0 has only these, beside the largest. */
  fixedSizes: Size[] | undefined;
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
        : { width: width ?? Infinity, height: height ?? width ?? Infinity, area: area ?? Infinity },
    fixedSizes: names.includes('level0')
      ? many(field(service, 'sizes')).flatMap((each) => sizeOf(each) ?? [])
      : undefined,
  };
}

function sizeParameter({ version, size, limits, fixedSizes }: ImageInfo): string {
  const whole = version === 3 ? 'max' : 'full';
  if (!limits) return whole;
  if (!size) return 'max';
  const fits = ({ width, height }: Size): boolean =>
    width <= limits.width && height <= limits.height && width * height <= limits.area;
  if (fits(size)) return whole;

  if (fixedSizes) {
    const [best] = fixedSizes.filter(fits).sort((one, other) => other.width - one.width);
    return best ? `${best.width},${version === 3 ? best.height : ''}` : 'max';
  }
  const shape = size.height / size.width;
  let width = Math.floor(Math.min(limits.width, limits.height / shape, Math.sqrt(limits.area / shape)));
  // The server may round the height up.
  const least = Math.max(1, width - 1000);
  while (width > least && !fits({ width, height: Math.ceil((width * size.height) / size.width) })) width--;
  return `${Math.max(1, width)},`;
}

/** The whole image, as large as the server's limits allow and never larger than the original. */
export function imageAddress(service: string, info: ImageInfo): string {
  return `${service}/full/${sizeParameter(info)}/0/${info.version === 1 ? 'native' : 'default'}.jpg`;
}

export function serviceAddress(id: string): string {
  return id.replace(/\/(?:info\.json)?$/, '');
}
