import { MAX_IMAGES } from '../../../policy/image-number.ts';
import { kindOf } from './file-kind.ts';
import { pdfPages } from './pdf-pages.ts';
import { Refusal } from './refusal.ts';
import { tiffPages } from './tiff-pages.ts';
import { decoding, verifyImage } from './verify.ts';
import type { Scan } from './verify.ts';

function checkPageCount(pages: number): void {
  if (pages > MAX_IMAGES) throw new Refusal('too-many-pages', { limit: MAX_IMAGES });
}

/** The scans in a file, one at a time: the file itself, or each page of a PDF or of a multi-page TIFF. */
export async function* scansIn(bytes: Buffer): AsyncGenerator<Scan> {
  const kind = kindOf(bytes);
  const { pages, last } = kind === 'tif' ? tiffPages(bytes) : { pages: [0], last: 0 };
  checkPageCount(pages.length);
  // A file that ends in a smaller copy of a page may be cut there.
  if (!pages.includes(last))
    await decoding(bytes, { page: last }, (image) => image.resize(1, 1, { fit: 'fill' }).raw().toBuffer());
  if (kind === 'pdf') {
    for await (const page of pdfPages(bytes, checkPageCount)) yield await verifyImage(page);
  } else if (pages.length === 1 && pages[0] === 0) {
    yield await verifyImage(bytes);
  } else {
    for (const page of pages) {
      yield await verifyImage(
        await decoding(bytes, { page }, (image) => image.autoOrient().png().toBuffer()),
      );
    }
  }
}
