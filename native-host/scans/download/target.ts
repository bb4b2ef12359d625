import { parseAddress } from '../../../policy/address.ts';
import type { Size } from '../../../policy/detail.ts';
import { imageInfoOf, serviceAddress } from './iiif-image.ts';
import type { ImageInfo } from './iiif-image.ts';

/** Where one image is: a file, or a IIIF image service with what is known of it so far. */
export interface Target {
  url: string;
  service?: ImageInfo;
  /** The part of a service's image that is the page, as IIIF spells it. */
  region?: string | undefined;
  /** The size of the page's canvas, which tells only its shape. */
  canvas?: Size | undefined;
  /** How large a manifest says that the scan is. */
  stated?: Size | undefined;
  /** A picture whose longer side has fewer pixels is no scan. */
  smallest?: number;
  /** Where `url` is only the image's page: finds the image, when its turn has come. */
  locate?: () => Promise<Target>;
}

export function targetAt(url: string): Target {
  const href = parseAddress(url)?.href ?? url;
  return href.endsWith('/info.json')
    ? { url: serviceAddress(href), service: imageInfoOf({}) }
    : { url: href };
}
