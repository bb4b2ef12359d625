import type { PDFiumModule } from '@hyzyla/pdfium';
import type { Region, Size } from '../../../policy/detail.ts';
import { partsOf } from './content.ts';
import type { Content } from './content.ts';
import { MB } from './limits.ts';
import { packRows } from './pixels.ts';
import type { Pixels } from './pixels.ts';
import { Refusal } from './refusal.ts';

/** The package exports all of PDFium's C interface, but declares only what its own classes use. */
type Undeclared =
  | 'FPDF_InitLibrary'
  | 'FPDF_GetPageBoundingBox'
  | 'FPDFAnnot_GetFlags'
  | 'FPDFAnnot_GetSubtype'
  | 'FPDFFormObj_CountObjects'
  | 'FPDFFormObj_GetObject'
  | 'FPDFImageObj_GetImageDataDecoded'
  | 'FPDFPage_CloseAnnot'
  | 'FPDFPage_GetAnnot'
  | 'FPDFPage_GetAnnotCount'
  | 'FPDFPage_GetRotation'
  | 'FPDFPageObj_GetBounds'
  | 'FPDFPageObj_GetFillColor'
  | 'FPDFPageObj_GetMatrix'
  | 'FPDFPath_GetDrawMode'
  | 'FPDFTextObj_GetTextRenderMode';

export type Pdfium = Awaited<ReturnType<typeof PDFiumModule>> &
  Record<`_${Undeclared}`, (...values: number[]) => number>;

export interface PdfPage extends Size {
  pdfium: Pdfium;
  handle: number;
  /** Of its document's form fields. */
  form: number;
}

const NEEDS_PASSWORD = [4, 5];
const BGR = 2;
const WHITE = 0xffffffff;
const [WITH_ANNOTATIONS, RED_FIRST] = [0x01, 0x10];
/** The length of `FPDF_FORMFILLINFO`, at most. With its version and no callbacks, form fields are drawn. */
const FORM_INFO_BYTES = 256;
/** A document keeps a copy of every stream that it has read, so it is opened anew after this many bytes. */
const MOST_KEPT_BYTES = 32 * MB;

let library: Promise<Pdfium> | undefined;

async function start(): Promise<Pdfium> {
  const { PDFiumModule: load } = await import('@hyzyla/pdfium');
  const pdfium = (await load({})) as Pdfium;
  pdfium._FPDF_InitLibrary();
  return pdfium;
}

export function loadPdfium(): Promise<Pdfium> {
  return (library ??= start());
}

function allocate(pdfium: Pdfium, length: number): number {
  const at = pdfium.wasmExports.malloc(length || 1);
  if (at === 0) throw new Refusal('unreadable', { cause: 'there is not enough memory' });
  return at;
}

/** What a call writes into `length` bytes of PDFium's memory. */
export function written(pdfium: Pdfium, length: number, call: (at: number) => unknown): Buffer {
  const at = allocate(pdfium, length);
  try {
    pdfium.HEAPU8.fill(0, at, at + length);
    call(at);
    return Buffer.from(pdfium.HEAPU8.slice(at, at + length).buffer);
  } finally {
    pdfium.wasmExports.free(at);
  }
}

/** Draws a part of a page as a viewer shows it, on white. `whole` is the size of all of the page, in pixels. */
export function render({ pdfium, handle, form }: PdfPage, whole: Size, part?: Region): Pixels {
  const { x, y, width, height } = part ?? { x: 0, y: 0, ...whole };
  const bitmap = pdfium._FPDFBitmap_CreateEx(width, height, BGR, 0, 0);
  if (bitmap === 0) throw new Refusal('unreadable', { cause: 'there is not enough memory' });
  try {
    pdfium._FPDFBitmap_FillRect(bitmap, 0, 0, width, height, WHITE);
    const place = [-x, -y, whole.width, whole.height, 0] as const;
    pdfium._FPDF_RenderPageBitmap(bitmap, handle, ...place, WITH_ANNOTATIONS | RED_FIRST);
    pdfium._FPDF_FFLDraw(form, bitmap, handle, ...place, RED_FIRST);
    const rows = pdfium.HEAPU8.subarray(pdfium._FPDFBitmap_GetBuffer(bitmap));
    return packRows(rows, pdfium._FPDFBitmap_GetStride(bitmap), { width, height }, 3);
  } finally {
    pdfium._FPDFBitmap_Destroy(bitmap);
  }
}

/** A PDF whose bytes are held once, in PDFium's memory. It must be closed. */
export class Pdf {
  readonly #pdfium: Pdfium;
  readonly #at: number;
  readonly #length: number;
  readonly #formInfo: number;
  #document = 0;
  #form = 0;
  #kept = 0;
  #hasCrashed = false;

  private constructor(pdfium: Pdfium, length: number) {
    this.#pdfium = pdfium;
    this.#length = length;
    this.#formInfo = allocate(pdfium, FORM_INFO_BYTES + length);
    this.#at = this.#formInfo + FORM_INFO_BYTES;
    pdfium.HEAPU8.fill(0, this.#formInfo, this.#at).set([1], this.#formInfo);
  }

  static async open(content: Content): Promise<Pdf> {
    const pdf = new Pdf(await loadPdfium(), content.length);
    try {
      let filled = 0;
      for await (const part of partsOf(content)) {
        pdf.#bytes.set(part, filled);
        filled += part.length;
      }
      // PDFium mends a file that is cut short by leaving pages out, which would shift every number.
      const end = pdf.#bytes.lastIndexOf('%%EOF');
      if (end === -1 || pdf.#bytes.includes(' obj', end)) throw new Refusal('damaged');
      pdf.#load();
      return pdf;
    } catch (error) {
      const failure = pdf.#failure(error);
      pdf.close();
      throw failure;
    }
  }

  /** Valid until PDFium's memory next grows. */
  get #bytes(): Buffer {
    return Buffer.from(this.#pdfium.HEAPU8.buffer, this.#at, this.#length);
  }

  #unload(): void {
    this.#pdfium._FPDFDOC_ExitFormFillEnvironment(this.#form);
    this.#pdfium._FPDF_CloseDocument(this.#document);
    this.#form = this.#document = 0;
  }

  #load(): void {
    this.#unload();
    this.#kept = 0;
    this.#document = this.#pdfium._FPDF_LoadMemDocument(this.#at, this.#length, 0);
    if (this.#document === 0)
      throw new Refusal(NEEDS_PASSWORD.includes(this.#pdfium._FPDF_GetLastError()) ? 'encrypted' : 'damaged');
    this.#form = this.#pdfium._FPDFDOC_InitFormFillEnvironment(this.#document, this.#formInfo);
  }

  get pageCount(): number {
    return this.#pdfium._FPDF_GetPageCount(this.#document);
  }

  /** Counts from 1. */
  async withPage<T>(number: number, work: (page: PdfPage) => T | Promise<T>): Promise<T> {
    const pdfium = this.#pdfium;
    try {
      if (this.#kept > MOST_KEPT_BYTES) this.#load();
      this.#kept += this.#length / this.pageCount;
      const handle = pdfium._FPDF_LoadPage(this.#document, number - 1);
      if (handle === 0) throw new Refusal('damaged');
      pdfium._FORM_OnAfterLoadPage(handle, this.#form);
      try {
        const [width, height] = [pdfium._FPDF_GetPageWidth(handle), pdfium._FPDF_GetPageHeight(handle)];
        if (!(width > 0 && height > 0)) throw new Refusal('damaged');
        return await work({ pdfium, handle, form: this.#form, width, height });
      } finally {
        pdfium._FORM_OnBeforeClosePage(handle, this.#form);
        pdfium._FPDF_ClosePage(handle);
      }
    } catch (error) {
      throw this.#failure(error);
    }
  }

  /** A file on which PDFium crashes is refused, and the next one gets a PDFium whose memory can be trusted. */
  #failure(error: unknown): unknown {
    if (!(error instanceof WebAssembly.RuntimeError)) return error;
    this.#hasCrashed = true;
    library = undefined;
    return new Refusal('damaged');
  }

  close(): void {
    if (this.#hasCrashed) return;
    this.#unload();
    this.#pdfium.wasmExports.free(this.#formInfo);
  }
}
