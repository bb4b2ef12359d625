import type { Detail, Size } from '../../policy/detail.ts';

/** Where an image came from. */
export interface ImageSource {
  way: 'browser' | 'download' | 'inbox' | 'file' | 'page';
  /** When it was filed. */
  time: string;
  /** The date that the file had, which for an old scan is long before. Null if no file can have it. */
  saved?: string | null;
  /** Of a file from this computer: it was not the human who added it. */
  by?: 'agent';
  /** The page that showed it. */
  url?: string;
  /** The viewer was turned to it, while `url` went on naming the image that it was opened at. */
  leafed?: true;
  imageUrl?: string;
  /** Of a download: another address was asked for, and led to `imageUrl`. */
  redirected?: true;
  /** Of a download: a hash of its pixels, by which the same picture is known in another file. */
  pixelHash?: string;
  /** Of a file that the human downloaded: its address, and that of the page which sent for it. */
  downloadedFrom?: string;
  referrer?: string;
  viewer?: string;
  detail?: Detail;
  /** Of a tiled scan: which of how many levels, counted from 1. */
  level?: number;
  levels?: number;
  /** The size of the archive's scan, where the file is only a part or a smaller copy of it. */
  fullSize?: Size;
  /** The archive's server gave fewer pixels than it says that it has. */
  shrunk?: true;
  /** The name of the file that the human saved, and the page of it. */
  file?: string;
  page?: number;
  /** Of an imported file: its folder, from the imported one down, with `/`. */
  folder?: string;
  /** The stored path of the PDF or TIFF that the page was taken from. */
  original?: string;
}
