import { readFileSync } from 'node:fs';
import { heldImage, thumbnailPath } from '../../research/images.ts';
import type { Research } from '../../research/research.ts';

/** So many of these fit in one message to the browser. */
const LARGEST_THUMBNAIL = 24_000;

export function thumbnailOf(research: Research, book: number, number: string): [string, string][] {
  const image = heldImage(research, book, number);
  try {
    const bytes = image && readFileSync(research.path(thumbnailPath(image.sha256)));
    return bytes && bytes.length <= LARGEST_THUMBNAIL ? [[number, bytes.toString('base64')]] : [];
  } catch {
    // The chip does without its picture.
    return [];
  }
}
