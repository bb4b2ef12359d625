import { positionInAddress } from '../../../policy/address-forms.ts';
import type { Address } from '../../../policy/address.ts';
import { DEFAULT_DETAIL, exceeds } from '../../../policy/detail.ts';
import type { Detail } from '../../../policy/detail.ts';
import { bookLink } from '../../../policy/image-link.ts';
import type { RegionWish } from '../../../policy/region.ts';
import type { CaptureOrder } from '../../../protocol/capture.ts';
import type { BrowserLink } from '../../net/browser-link.ts';
import type { Requester } from '../../admission/requester.ts';
import type { ImageSource } from '../../research/image-source.ts';
import { wholeAddress } from '../../research/input.ts';
import { readSetting } from '../../store/settings.ts';
import { stopIfCancelled } from '../../net/failures.ts';
import { inBrowser } from './browser.ts';
import type { Caller } from '../../research/caller.ts';
import { untilStopped } from '../../research/until-stopped.ts';
import { piecesOfScan } from './pdf-page.ts';
import { highestDetailAt } from './permitted.ts';
import { pictureFrom } from './picture.ts';
import type { Picture } from './picture.ts';
import { outlastingRests } from './short-rests.ts';

interface WantedImage extends Pick<CaptureOrder, 'turn' | 'book' | 'count' | 'number' | 'recordset'> {
  address: Address;
  offset: number;
  detail: Detail | undefined;
  region: RegionWish | undefined;
}

/** An image as it came out of the browser. */
export interface Taken extends Picture {
  source: ImageSource;
  numberedBy: 'viewer' | 'source' | 'claim';
  tabId: number;
}

/** The detail of a save that names none. */
export function defaultDetail(
  requester: Requester,
  address: Address,
  region: RegionWish | undefined,
): Detail {
  const highest = highestDetailAt(requester, address.href);
  if (exceeds(DEFAULT_DETAIL, highest)) return highest;
  return region ? 'full' : DEFAULT_DETAIL;
}

function orderOf(requester: Requester, { address, offset, detail, ...wanted }: WantedImage): CaptureOrder {
  return {
    ...wanted,
    url: wholeAddress(address),
    position: parseInt(wanted.number, 10) + offset,
    detail: detail ?? defaultDetail(requester, address, wanted.region),
    highestDetail: highestDetailAt(requester, address.href),
    raiseWindow: readSetting(requester.machine, 'browser.raiseWindow') === 'on',
  };
}

function takeOnce<Result>(
  caller: Caller,
  wanted: WantedImage,
  keep: (taken: Taken, link: BrowserLink) => Promise<Result>,
): Promise<Result> {
  return inBrowser(caller, wanted.address, async (link, parts) => {
    const order = orderOf(caller.requester(), wanted);
    // The decoder takes a while to load, which it may do while the browser works.
    const [{ tabId, pageUrl, imageUrl, viewer, tiling, positioned, pagedAway }] = await Promise.all([
      link.call('save.run', order),
      import('sharp'),
    ]);
    const pieces = Array.from(parts.splice(0), (piece: Buffer[] | undefined) => Buffer.concat(piece ?? []));
    const picture = await pictureFrom(await piecesOfScan(pieces, imageUrl), tiling, wanted.region);
    stopIfCancelled(caller.signal);
    const { shrunk } = picture;
    const detail = shrunk && order.detail === 'full' ? 'readable' : order.detail;
    const isAll = !wanted.region && !shrunk && (!tiling || tiling.levelIndex + 1 === tiling.levels);
    const source: ImageSource = {
      way: 'browser',
      time: new Date(caller.machine.wall()).toISOString(),
      url: pageUrl,
      ...(pagedAway && pageUrl === order.url && bookLink(pageUrl) !== pageUrl && { leafed: true }),
      imageUrl,
      viewer,
      ...(tiling && { detail, level: tiling.levelIndex + 1, levels: tiling.levels }),
      ...(shrunk && { shrunk }),
      ...(!isAll && { fullSize: picture.original }),
    };
    const byAddress = !pagedAway && positionInAddress(order.url) === order.position ? 'source' : 'claim';
    return keep({ ...picture, source, numberedBy: positioned ? 'viewer' : byAddress, tabId }, link);
  });
}

/** Takes one image from the agent's browser, and gives it to `keep` while the browser is still at hand. */
export function takeImage<Result>(
  caller: Caller,
  wanted: WantedImage,
  keep: (taken: Taken, link: BrowserLink) => Promise<Result>,
): Promise<Result> {
  return untilStopped(caller, (saver) =>
    outlastingRests(saver, wanted.address, () => takeOnce(saver, wanted, keep)),
  );
}
