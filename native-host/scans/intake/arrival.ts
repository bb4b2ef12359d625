import type { ImageSource } from '../../research/image-source.ts';
import type { Image } from '../../research/images.ts';
import type { StagedFile, StagedScan } from './staging.ts';

/** What becomes of an image whose number is held by another that is no less sure. The earlier file is always kept. */
export type WhenTaken = 'refuse' | 'replace' | 'sharper';

export interface NumberedScan extends Pick<Image, 'numberedBy'> {
  number: string;
  scan: StagedScan;
  /** The page that showed this image alone. */
  url?: string | undefined;
}

/** One file on its way into a book. */
export interface Arrival {
  /** What a report calls it. */
  file: string;
  book: number;
  /** As `formatRegion` writes it, where this is only a part of the image. */
  region?: string | null;
  pages: NumberedScan[];
  original?: StagedFile | undefined;
  source: ImageSource;
}
