import type { Size } from '../../../policy/detail.ts';
import type { Evidence } from '../../../policy/numbered-by.ts';
import type { Failure } from '../../../protocol/errors.ts';
import type { ImageSource } from '../../research/images.ts';

export interface SavedFile extends Size {
  path: string;
  sha256: string;
}

export interface SavedImage extends SavedFile, Evidence {
  /** Null without a research. */
  recordset: string | null;
  image: string;
  region: string | null;
  /** Null where an image was filed without a record of it. */
  original: Size | null;
  source: ImageSource;
  via: 'host' | 'downloads';
  /** The tasks that have returned. */
  woken: string[];
  /** Unconfirmed images that this one has proved wrong or replaced, such as `B0001:11`. */
  displaced: string[];
  /** It was in before, and was not saved anew. */
  alreadyFiled: boolean;
}

/** A copy of a scan for the agent to read. */
export interface View extends Size, Evidence {
  path: string;
  /** Null without a research. */
  recordset: string | null;
  image: string;
  /** The size of the saved scan, in whose pixels the region is given. */
  scan: Size;
  /** Less than 1 where the view had to be scaled down. */
  scale: number;
}

/** What a save answers for one image. */
export interface Saved extends SavedImage {
  view: View | null;
  /** Why there is no view. */
  viewProblem?: Failure;
}

export function nameOf({ recordset, image, region }: SavedImage): string {
  return `${region === null ? '' : `region ${region} of `}${recordset === null ? 'image ' : `${recordset}:`}${image}`;
}
