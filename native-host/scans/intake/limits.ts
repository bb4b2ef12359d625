import { MAX_SCAN_BYTES, MAX_SCAN_PIXELS } from '../../../policy/detail.ts';
import type { Size } from '../../../policy/detail.ts';
import { MAX_IMAGES } from '../../../policy/image-number.ts';
import { Refusal } from './refusal.ts';

export const MB = 1024 * 1024;
/** PDFium has 2 GB for the file and the page that it draws. */
export const MAX_PDF_BYTES = 1000 * MB;

export function checkLength(bytes: number, limit = MAX_SCAN_BYTES): void {
  if (bytes > limit) throw new Refusal('too-large', { limit: limit / MB });
}

export function checkPixels({ width, height }: Size, limit = MAX_SCAN_PIXELS): void {
  if (width * height > limit) throw new Refusal('too-many-pixels', { limit: limit / 1e6 });
}

export function checkPageCount(pages: number): void {
  if (pages > MAX_IMAGES) throw new Refusal('too-many-pages', { limit: MAX_IMAGES });
}
