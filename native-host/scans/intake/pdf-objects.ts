import type { Region, Size } from '../../../policy/detail.ts';
import { written } from './pdfium.ts';
import type { Pdfium, PdfPage } from './pdfium.ts';

/** As in PDF: x becomes ax + cy + e, and y becomes bx + dy + f. */
type Matrix = [a: number, b: number, c: number, d: number, e: number, f: number];

const [TEXT, PATH, IMAGE, FORM] = [1, 2, 3, 5];
const UNPAINTED_TEXT_MODES = [3, 7];
const [LINK, POPUP] = [2, 16];
const HIDDEN_OR_NOT_FOR_VIEW = 0x02 | 0x20;
/** In bytes, at most. Beyond them an empty page takes up to a bit for each row. */
const JBIG2_HEADERS = 150;
/** By where a picture's rows run and where they follow one another, its orientation as Exif counts it. */
const ORIENTATIONS = [
  'right down',
  'left down',
  'left up',
  'right up',
  'down right',
  'down left',
  'up left',
  'up right',
];

/** Places are in points from the top left of the page as it is shown. */
export interface PlacedImage extends Size {
  handle: number;
  box: Region;
  /** Pixels to a point, along the side that has more of them. */
  density: number;
  /** 0 where it is askew. */
  orientation: number;
}

export interface PageObjects {
  images: PlacedImage[];
  /** Visible text, drawing and annotations, each with how many images were painted before it. */
  marks: { box: Region; above: number }[];
}

function floats(pdfium: Pdfium, count: number, call: (at: number) => unknown): number[] {
  return [...new Float32Array(written(pdfium, 4 * count, call).buffer)];
}

function integers(pdfium: Pdfium, count: number, call: (at: number) => unknown): number[] {
  return [...new Uint32Array(written(pdfium, 4 * count, call).buffer)];
}

function within([a, b, c, d, e, f]: Matrix, [A, B, C, D, E, F]: Matrix): Matrix {
  return [a * A + b * C, a * B + b * D, c * A + d * C, c * B + d * D, e * A + f * C + E, e * B + f * D + F];
}

/** Around the square of side 1, in which a PDF paints every image. */
function boxOf([a, b, c, d, e, f]: Matrix): Region {
  const [x, y] = [e + Math.min(a, 0) + Math.min(c, 0), f + Math.min(b, 0) + Math.min(d, 0)];
  return { x, y, width: Math.abs(a) + Math.abs(c), height: Math.abs(b) + Math.abs(d) };
}

function shownSpace({ pdfium, handle }: PdfPage): Matrix {
  const [left = 0, top = 0, right = 0, bottom = 0] = floats(pdfium, 4, (at) =>
    pdfium._FPDF_GetPageBoundingBox(handle, at),
  );
  const turned: Matrix[] = [
    [0, 1, 1, 0, -bottom, -left],
    [-1, 0, 0, 1, right, -bottom],
    [0, -1, -1, 0, top, right],
  ];
  return turned[pdfium._FPDFPage_GetRotation(handle) - 1] ?? [1, 0, 0, -1, -left, top];
}

function directionOf(x: number, y: number): string {
  if (Math.abs(y) <= Math.abs(x) / 1000) return x > 0 ? 'right' : 'left';
  if (Math.abs(x) <= Math.abs(y) / 1000) return y > 0 ? 'down' : 'up';
  return 'askew';
}

function placed(pdfium: Pdfium, handle: number, matrix: Matrix): PlacedImage {
  const [a, b, c, d] = matrix;
  const [width = 0, height = 0] = integers(pdfium, 2, (at) =>
    pdfium._FPDFImageObj_GetImagePixelSize(handle, at, at + 4),
  );
  return {
    ...{ handle, width, height, box: boxOf(matrix) },
    density: Math.max(width / Math.hypot(a, b), height / Math.hypot(c, d)),
    orientation: ORIENTATIONS.indexOf(`${directionOf(a, b)} ${directionOf(-c, -d)}`) + 1,
  };
}

/** Not so a text layer from character recognition, or the white sheet that a printer driver lays first. */
function leavesMark(pdfium: Pdfium, handle: number, type: number, isOnBarePaper: boolean): boolean {
  const [red, green, blue, alpha] = integers(pdfium, 4, (at) => {
    // What has no plain colour, such as a pattern, counts as opaque black.
    pdfium.HEAPU8[at + 12] = 255;
    pdfium._FPDFPageObj_GetFillColor(handle, at, at + 4, at + 8, at + 12);
  });
  const fillShows = alpha !== 0 && !(isOnBarePaper && [red, green, blue].every((tone) => tone === 255));
  if (type === TEXT) {
    const mode = pdfium._FPDFTextObj_GetTextRenderMode(handle);
    return mode === 0 ? fillShows : !UNPAINTED_TEXT_MODES.includes(mode);
  }
  if (type !== PATH) return true;
  const [filled, stroked] = integers(pdfium, 2, (at) => pdfium._FPDFPath_GetDrawMode(handle, at, at + 4));
  return stroked !== 0 || (filled !== 0 && fillShows);
}

function showsAnnotations({ pdfium, handle }: PdfPage): boolean {
  return Array.from({ length: pdfium._FPDFPage_GetAnnotCount(handle) }).some((_, index) => {
    const annotation = pdfium._FPDFPage_GetAnnot(handle, index);
    const [subtype, flags] = [
      pdfium._FPDFAnnot_GetSubtype(annotation),
      pdfium._FPDFAnnot_GetFlags(annotation),
    ];
    pdfium._FPDFPage_CloseAnnot(annotation);
    return (
      annotation !== 0 && subtype !== LINK && subtype !== POPUP && (flags & HIDDEN_OR_NOT_FOR_VIEW) === 0
    );
  });
}

/** The area that a box has on the page. */
export function areaOn(page: Size, { x, y, width, height }: Region): number {
  const span = (from: number, length: number, whole: number): number =>
    Math.max(0, Math.min(from + length, whole) - Math.max(from, 0));
  return span(x, width, page.width) * span(y, height, page.height);
}

/** What is painted on a page, also inside its form objects, in the order of painting. */
export function objectsOf(page: PdfPage): PageObjects {
  const { pdfium } = page;
  const { images, marks }: PageObjects = { images: [], marks: [] };

  function visit(handle: number, space: Matrix): void {
    const type = pdfium._FPDFPageObj_GetType(handle);
    if (type === IMAGE || type === FORM) {
      const own = floats(pdfium, 6, (at) => pdfium._FPDFPageObj_GetMatrix(handle, at)) as Matrix;
      const matrix = within(own, space);
      if (type === FORM) {
        const count = pdfium._FPDFFormObj_CountObjects(handle);
        for (let index = 0; index < count; index++)
          visit(pdfium._FPDFFormObj_GetObject(handle, index), matrix);
      } else if (areaOn(page, boxOf(matrix)) > 0) images.push(placed(pdfium, handle, matrix));
    } else if (leavesMark(pdfium, handle, type, images.length === 0)) {
      const [left = 0, bottom = 0, right = 0, top = 0] = floats(pdfium, 4, (at) =>
        pdfium._FPDFPageObj_GetBounds(handle, at, at + 4, at + 8, at + 12),
      );
      const box = boxOf(within([right - left, 0, 0, top - bottom, left, bottom], space));
      marks.push({ box, above: images.length });
    }
  }

  const [space, count] = [shownSpace(page), pdfium._FPDFPage_CountObjects(page.handle)];
  for (let index = 0; index < count; index++) visit(pdfium._FPDFPage_GetObject(page.handle, index), space);
  if (showsAnnotations(page))
    marks.push({ box: { x: 0, y: 0, width: page.width, height: page.height }, above: images.length });
  return { images, marks };
}

/** The name of the filter that makes an image's pixels, such as `DCTDecode`. */
function codingOf(pdfium: Pdfium, handle: number): string {
  const last = pdfium._FPDFImageObj_GetImageFilterCount(handle) - 1;
  const name = written(pdfium, 32, (at) => pdfium._FPDFImageObj_GetImageFilter(handle, last, at, 32));
  return name.toString('latin1').replaceAll('\0', '');
}

/** Whether an image is a JBIG2 with more data than an empty page takes. PDFium draws some of those all white. */
export function isJbig2WithInk({ pdfium }: PdfPage, { handle, height }: PlacedImage): boolean {
  const ofEmptyPage = JBIG2_HEADERS + height / 8;
  return (
    codingOf(pdfium, handle) === 'JBIG2Decode' &&
    pdfium._FPDFImageObj_GetImageDataRaw(handle, 0, 0) > ofEmptyPage
  );
}

/** The JPEG file that an image is stored as, if it is. */
export function jpegOf({ pdfium }: PdfPage, { handle }: PlacedImage): Buffer | undefined {
  if (!codingOf(pdfium, handle).startsWith('DCT')) return undefined;
  // This undoes any packing around the JPEG, but not the JPEG.
  const length = pdfium._FPDFImageObj_GetImageDataDecoded(handle, 0, 0);
  return written(pdfium, length, (at) => pdfium._FPDFImageObj_GetImageDataDecoded(handle, at, length));
}

/** PDFium passes over an image that it cannot decode without a word. Asking it costs a second decoding. */
export function canDecode({ pdfium }: PdfPage, { handle }: PlacedImage): boolean {
  const bitmap = pdfium._FPDFImageObj_GetBitmap(handle);
  pdfium._FPDFBitmap_Destroy(bitmap);
  return bitmap !== 0;
}
