import type { Advice } from '../../../policy/advice.ts';
import type { Size } from '../../../policy/detail.ts';
import type { Evidence } from '../../../policy/numbered-by.ts';
import type { Failure } from '../../../protocol/errors.ts';
import type { ImageSource } from '../../research/image-source.ts';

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
  /** The size of the file that it was made from. */
  scan: Size;
  /** Less than 1 where the view had to be scaled down. */
  scale: number;
  /** The size in whose pixels regions count. Null where only a part is filed, without a record of it. */
  original: Size | null;
  /** The part of the original that it shows. */
  region: string | null;
  /** The saved region that it was made from, in place of the whole image. */
  savedRegion: string | null;
  /** How a place in it becomes a region. */
  toRegion: string;
  /** Saves its region sharper than it is filed. */
  sharper?: Advice;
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
