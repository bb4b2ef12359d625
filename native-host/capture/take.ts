import type { Address } from '../../policy/address.ts';
import { DEFAULT_DETAIL, exceeds } from '../../policy/detail.ts';
import type { Detail, Region, Size } from '../../policy/detail.ts';
import type { CaptureOrder } from '../../protocol/capture.ts';
import type { BrowserLink } from '../bridge/browser-link.ts';
import type { Scene } from '../guard/scene.ts';
import type { ImageSource } from '../research/images.ts';
import { wholeAddress } from '../research/input.ts';
import { readSetting } from '../store/settings.ts';
import { inBrowser } from './browser.ts';
import type { Listener } from './browser.ts';
import { highestDetailAt } from './permitted.ts';
import { pictureFrom } from './picture.ts';

interface Wish extends Pick<CaptureOrder, 'turn' | 'book' | 'number' | 'offsetCommand'> {
  address: Address;
  offset: number;
  detail: Detail | undefined;
  region: Region | undefined;
}

/** An image as it came out of the browser. */
export interface Taken {
  bytes: Buffer;
  /** The size of the archive's scan, in whose pixels a region is given. */
  original: Size;
  source: ImageSource;
  tabId: number;
}

function orderOf(scene: Scene, { address, offset, detail, ...wish }: Wish): CaptureOrder {
  const highestDetail = highestDetailAt(scene, address.href);
  const usual = wish.region ? 'full' : DEFAULT_DETAIL;
  const permitted = exceeds(DEFAULT_DETAIL, highestDetail) ? highestDetail : usual;
  return {
    ...wish,
    url: wholeAddress(address),
    position: parseInt(wish.number, 10) + offset,
    detail: detail ?? permitted,
    highestDetail,
    raiseWindow: readSetting(scene.machine, 'browser.raiseWindow') === 'on',
  };
}

/** Takes one image from the agent's browser, and gives it to `keep` while the browser is still at hand. */
export function takeImage<Kept>(
  scene: Scene,
  wish: Wish,
  listener: Listener,
  keep: (taken: Taken, link: BrowserLink) => Promise<Kept>,
): Promise<Kept> {
  return inBrowser(scene, wish.address, listener, async (link, parts) => {
    const order = orderOf(scene, wish);
    // The decoder takes a while to load, which it may do while the browser works.
    const [{ tabId, pageUrl, imageUrl, viewer, tiling }] = await Promise.all([
      link.call('save.run', order),
      import('sharp'),
    ]);
    const pieces = Array.from(parts.splice(0), (piece: Buffer[] | undefined) => Buffer.concat(piece ?? []));
    const picture = await pictureFrom(pieces, tiling, wish.region);
    const source: ImageSource = {
      way: 'browser',
      time: new Date(scene.machine.wall()).toISOString(),
      url: pageUrl,
      imageUrl,
      viewer,
      ...(tiling && { detail: order.detail, level: tiling.levelIndex + 1, levels: tiling.levels }),
    };
    return keep({ ...picture, source, tabId }, link);
  });
}
