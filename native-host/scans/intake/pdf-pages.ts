import type { PDFiumDocument, PDFiumLibrary, PDFiumPage } from '@hyzyla/pdfium';
import { messageOf } from '../../../protocol/errors.ts';
import { Refusal } from './refusal.ts';
import { checkPixels, decoding } from './verify.ts';

const LEAST_SCALE = 300 / 72;
const MOST_RENDERED_PIXELS = 40_000_000;

let library: ReturnType<typeof PDFiumLibrary.init> | undefined;

async function imageOf(page: PDFiumPage): Promise<Buffer> {
  const objects = [...page.objects()];
  const { originalWidth, originalHeight } = page.getOriginalSize();
  let scale = LEAST_SCALE;
  for (const object of objects) {
    if (object.type !== 'image') continue;
    const { data, filters, ...size } = await object.getImageDataRaw();
    checkPixels(size);
    if (objects.length === 1 && filters.join() === 'DCTDecode') return Buffer.from(data);
    // A scan that is finer than print must not lose by being rendered.
    scale = Math.max(scale, Math.max(size.width, size.height) / Math.max(originalWidth, originalHeight));
  }
  scale = Math.min(scale, Math.sqrt(MOST_RENDERED_PIXELS / (originalWidth * originalHeight)));
  const { data, width, height } = await page.render({ scale, render: 'bitmap' });
  const pixels = Buffer.from(data.buffer, data.byteOffset, data.length);
  return decoding(pixels, { raw: { width, height, channels: 4 } }, (image) =>
    image.removeAlpha().png().toBuffer(),
  );
}

async function openPdf(bytes: Buffer): Promise<PDFiumDocument> {
  // PDFium mends a file that is cut short by leaving pages out, which would shift every number.
  const end = bytes.lastIndexOf('%%EOF');
  if (end === -1 || bytes.includes(' obj', end)) throw new Refusal('damaged');

  const pdfium = await (library ??= import('@hyzyla/pdfium').then((module) => module.PDFiumLibrary.init()));
  return pdfium.loadDocument(bytes).catch((error: unknown) => {
    throw new Refusal(/password|security/i.test(messageOf(error)) ? 'encrypted' : 'damaged');
  });
}

/** One page, counting from 1, as `pdfPages` gives it. */
export async function pdfPage(bytes: Buffer, number: number): Promise<Buffer> {
  const document = await openPdf(bytes);
  try {
    if (number < 1 || number > document.getPageCount()) throw new Refusal('damaged');
    return await imageOf(document.getPage(number - 1));
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal('damaged');
  } finally {
    document.destroy();
  }
}

/** Each page as an image file: its own JPEG where the page is nothing else, and otherwise rendered. */
export async function* pdfPages(
  bytes: Buffer,
  checkPageCount: (pages: number) => void,
): AsyncGenerator<Buffer> {
  const document = await openPdf(bytes);
  try {
    const count = document.getPageCount();
    if (count === 0) throw new Refusal('empty');
    checkPageCount(count);
    for (const page of document.pages()) yield await imageOf(page);
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal('damaged');
  } finally {
    document.destroy();
  }
}
