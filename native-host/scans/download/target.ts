import { parseAddress } from '../../../policy/address.ts';
import type { Size } from '../../../policy/detail.ts';
import { imageInfoOf, serviceAddress } from './iiif-image.ts';
import type { ImageInfo } from './iiif-image.ts';

/** Where one image is: a file, or a IIIF image service with what is known of it so far. */
export interface Target {
  url: string;
  service?: ImageInfo;
  /** How large a manifest says that the scan is. */
  stated?: Size | undefined;
}

export function targetAt(url: string): Target {
  const href = parseAddress(url)?.href ?? url;
  return href.endsWith('/info.json')
    ? { url: serviceAddress(href), service: imageInfoOf({}) }
    : { url: href };
}
