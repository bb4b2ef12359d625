import type { Size } from '../../../policy/detail.ts';
import { StromError } from '../../../protocol/errors.ts';
import { jsonOf } from '../../platform/json.ts';
import { typedAddress } from '../../research/input.ts';
import { decodeText } from '../../platform/text.ts';
import type { Caller } from '../../research/caller.ts';
import { BadStatus } from '../../net/failures.ts';
import { MB } from '../../net/receive.ts';
import { imageAddress, imageInfoOf } from './iiif-image.ts';
import type { ImageInfo } from './iiif-image.ts';
import { download } from './stored-answer.ts';
import type { StoredAnswer } from './stored-answer.ts';
import { AS_JSON } from './source.ts';
import type { Target } from './target.ts';

const AS_IMAGE = {
  kind: 'image',
  accept: 'image/jpeg, image/png, image/tiff, image/*;q=0.8, */*;q=0.1',
} as const;
/** How image servers answer a size that they do not give. */
const SIZE_REFUSED = [400, 404, 413, 501];

export interface ImageAnswer extends StoredAnswer {
  /** How large the archive says that the scan is. A server may give less, whatever it is asked for. */
  stated?: Size | undefined;
}

async function readInfo(caller: Caller, service: string): Promise<ImageInfo> {
  const answer = await download(caller, `${service}/info.json`, AS_JSON, MB);
  answer.drop();
  const info = jsonOf(decodeText(answer.bytes).text);
  if (info !== undefined) return imageInfoOf(info);
  throw new StromError('bad-source', `${service}/info.json describes no IIIF image.`, 'Check the address.');
}

/**
 * Gets images with as few requests as will do. Version 3 keeps `max` within its limits by itself.
 * An older server's limits are read from one `info.json`, and an image's own only where they do not suffice.
 */
export function imageGetter(caller: Caller): (target: Target) => Promise<ImageAnswer> {
  const servers = new Map<string, ImageInfo>();

  function withoutAsking(said: ImageInfo, origin: string): ImageInfo | undefined {
    const known = said.version === 3 || said.limits ? said : servers.get(origin);
    if (!known || (known.limits && known.version !== 3 && (!said.size || known.fixedSizes))) return undefined;
    return { ...known, size: said.size, fixedSizes: known.fixedSizes && said.fixedSizes };
  }

  return async ({ url, service, stated }) => {
    if (!service) return download(caller, url, AS_IMAGE);
    const { origin } = typedAddress(url);
    const supposed = withoutAsking(service, origin);
    let refused: { address: string; error: BadStatus } | undefined;
    if (supposed) {
      const address = imageAddress(url, supposed);
      try {
        return { ...(await download(caller, address, AS_IMAGE)), stated };
      } catch (error) {
        if (!(error instanceof BadStatus && SIZE_REFUSED.includes(error.status))) throw error;
        refused = { address, error };
      }
    }
    const info = await readInfo(caller, url);
    servers.set(origin, info);
    const address = imageAddress(url, info);
    if (address === refused?.address) throw refused.error;
    return { ...(await download(caller, address, AS_IMAGE)), stated: info.size ?? stated };
  };
}
