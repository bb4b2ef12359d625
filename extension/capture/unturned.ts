import type { CaptureOrder } from '../../protocol/capture.ts';
import type { StromError } from '../../protocol/errors.ts';
import { refuse } from '../../protocol/save-refusals.ts';
import { Recent } from '../platform/recent.ts';
import type { Leaf } from './leafing.ts';
import type { PagePicture } from './probe/reports.ts';
import type { TabRecord } from './tab-record.ts';

/** The pictures that stayed on screen while their page came to name the ordered image. Opening the address anew may bring them back. */
const stayed = new Recent<true>();

const nameOf = ({ key }: PagePicture, { position }: CaptureOrder): string => `${position} ${key}`;

export function notTurned({ followed, choice }: TabRecord, order: CaptureOrder): StromError {
  const named = [followed?.position, ...(new URL(order.url).hash.match(/\d+/g) ?? []).map(Number)];
  if (choice.picture && named.includes(order.position)) stayed.set(nameOf(choice.picture, order), true);
  return refuse.notTurned();
}

/** Only a position of its own outweighs that. */
export function checkTurned({ picture, position, mayBeLabel }: Leaf, order: CaptureOrder): void {
  if ((position === undefined || mayBeLabel) && stayed.has(nameOf(picture, order)))
    throw refuse.stillNotTurned(order.number);
}
