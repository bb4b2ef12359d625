import { kindOf } from '../intake/file-kind.ts';
import { pdfPage } from '../intake/pdf-pages.ts';

/** Where a viewer shows a page of a PDF, the browser sends the whole file, and its address names the page. */
export async function piecesOfScan(pieces: Buffer[], imageUrl: string): Promise<Buffer[]> {
  const [file] = pieces;
  const page = /#page=(\d+)$/.exec(imageUrl)?.[1];
  return file && page !== undefined && kindOf(file) === 'pdf' ? [await pdfPage(file, Number(page))] : pieces;
}
