import writeFileAtomic from 'write-file-atomic';
import { systemCode } from '../../protocol/errors.ts';
import { citationOf } from './citation.ts';
import { formatId } from './ids.ts';
import type { Image } from './images.ts';
import type { Research } from './research.ts';

export function sidecarPath(imagePath: string): string {
  return `${imagePath}.json`;
}

/** What lies beside a scan, so that its citation travels with the file. */
export function sidecarText(research: Research, image: Omit<Image, 'id' | 'path' | 'superseded'>): string {
  const { text, ...parts } = citationOf(research, image);
  const { region, sha256, width, height, source } = image;
  const facts = { recordset: formatId('B', image.book), region, sha256, width, height, source };
  return `${JSON.stringify({ citation: text, ...parts, ...facts }, null, 2)}\n`;
}

/** After a change to what a citation is made of. */
export function rewriteSidecars(research: Research, images: readonly Image[]): void {
  for (const image of images) {
    try {
      // It can be written again from the record, so a book of thousands need not wait for the disk each time.
      writeFileAtomic.sync(research.path(sidecarPath(image.path)), sidecarText(research, image), {
        fsync: false,
      });
    } catch (error) {
      // The book's folder has been taken away, and its sidecars with it.
      if (systemCode(error) !== 'ENOENT') throw error;
    }
  }
}
