import { readFile } from 'node:fs/promises';
import type { ContentKind } from './content-kind.ts';

/** In pixels. A smaller picture is a logo or an illustration. */
const SHORTEST_SIDE = 500;
const PAGES_LOOKED_AT = 20;
const MOST_ENTRIES = 10_000;
const IMAGE_NAME = /\.(?:jpe?g|png|tiff?|jp2|webp|heic|avif|bmp|djvu)$/i;
/** An office document or an e-book is a ZIP too. */
const DOCUMENT_MARK = /^(?:\[Content_Types\]\.xml|mimetype)$/;

/** Most of its first pages bear a large picture, with or without recognised text over it. */
async function pdfHoldsScans(file: string): Promise<boolean> {
  const { PDFiumLibrary } = await import('@hyzyla/pdfium');
  const library = await PDFiumLibrary.init();
  try {
    const document = await library.loadDocument(await readFile(file));
    const pages = Math.min(PAGES_LOOKED_AT, document.getPageCount());
    const scanned = new Set<number>();
    for (let index = 0; index < pages; index++) {
      for (const object of document.getPage(index).objects()) {
        if (object.type !== 'image' || scanned.has(index)) continue;
        const { width, height } = await object.getImageDataRaw();
        if (Math.min(width, height) >= SHORTEST_SIDE) scanned.add(index);
      }
    }
    document.destroy();
    return scanned.size > pages / 2;
  } finally {
    library.destroy();
  }
}

/** Most of its bytes are pictures. Nothing is unpacked. */
async function zipHoldsScans(file: string): Promise<boolean> {
  const { openPromise } = await import('yauzl');
  let [lead, entries] = [0, 0];
  for await (const { fileName, uncompressedSize } of (await openPromise(file)).eachEntry()) {
    if (DOCUMENT_MARK.test(fileName)) return false;
    lead += IMAGE_NAME.test(fileName) ? uncompressedSize : -uncompressedSize;
    if (++entries === MOST_ENTRIES) break;
  }
  return lead > 0;
}

/** Whether a fetched PDF or ZIP is a bundle of scans. One that cannot be opened gives none away. */
export async function holdsScans(file: string, kind: ContentKind): Promise<boolean> {
  if (kind !== 'pdf' && kind !== 'zip') return false;
  return (kind === 'pdf' ? pdfHoldsScans : zipHoldsScans)(file).catch(() => false);
}
