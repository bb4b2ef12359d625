import type { Content } from './content.ts';
import { kindOf } from './file-kind.ts';
import { checkPageCount } from './limits.ts';
import { scanOfPage } from './pdf-pages.ts';
import { Pdf } from './pdfium.ts';
import { Refusal } from './refusal.ts';
import { tiffPages } from './tiff-pages.ts';
import { decoding } from './decoding.ts';
import { verifyImage } from './verify.ts';
import type { Scan } from './verify.ts';

/** Picks, from 1, the pages that are needed of a file with `count` of them. Default: all. */
export type PagePicker = (count: number) => readonly number[] | undefined;

function picked(count: number, pick: PagePicker | undefined): number[] {
  const wanted = pick?.(count)?.filter((page) => page >= 1 && page <= count);
  checkPageCount(wanted?.length ?? count);
  return wanted ?? Array.from({ length: count }, (_, index) => index + 1);
}

async function* scansInPdf(content: Content, pick: PagePicker | undefined): AsyncGenerator<Scan, void, void> {
  const pdf = await Pdf.open(content);
  try {
    if (pdf.pageCount === 0) throw new Refusal('empty');
    for (const page of picked(pdf.pageCount, pick)) yield { ...(await pdf.withPage(page, scanOfPage)), page };
  } finally {
    pdf.close();
  }
}

/**
 * The scans in a file, one at a time: the file itself, or each picked page of a PDF or of a TIFF with several.
 * Only those have a `page`.
 */
export async function* scansIn(content: Content, pick?: PagePicker): AsyncGenerator<Scan, void, void> {
  if (!Buffer.isBuffer(content) || kindOf(content) === 'pdf') return yield* scansInPdf(content, pick);
  const images = kindOf(content) === 'tif' ? await tiffPages(content) : [0];
  if (images.length === 1 && images[0] === 0) return yield await verifyImage(content);
  for (const page of picked(images.length, pick)) {
    const png = await decoding(content, { page: images[page - 1] }, (image) =>
      image.autoOrient().png().toBuffer(),
    );
    yield { ...(await verifyImage(png)), page };
  }
}
