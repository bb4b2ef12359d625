import { rmSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Advice } from '../../policy/advice.ts';
import type { Address } from '../../policy/address.ts';
import { isHumanCheckPage } from '../../policy/human-check.ts';
import { decodeText } from '../platform/text.ts';
import type { ContentKind } from './content-kind.ts';
import { humanCheckAt } from '../net/failures.ts';
import { MB } from '../net/receive.ts';
import { textPathOf } from './stored-path.ts';

const MAX_PAGE_BYTES = 10 * MB;
const MAX_PDF_BYTES = 100 * MB;
/** A page with more text than this has content of its own, and at most a form with a check beside it. */
const CHECK_PAGE_LENGTH = 1500;

/** A file's text, and where there is none or only a part, why. */
export interface FileText {
  text?: string;
  title?: string;
  note?: Advice;
  /** It was taken for UTF-8 and is not, so letters are lost. */
  garbled?: true;
}

interface Fetched {
  file: string;
  bytes: number;
  kind: ContentKind;
  encoding: string | undefined;
  /** Undefined where it is no longer known. */
  address: Address | undefined;
}

async function readHtml(html: string, address: Address | undefined): Promise<FileText> {
  const { htmlText } = await import('./html-text.ts');
  const { title, text, whole } = htmlText(html, address?.href);
  if (address && text.length < CHECK_PAGE_LENGTH && isHumanCheckPage(html)) throw humanCheckAt(address);
  if (!whole)
    return { title, text, note: 'The page is too large or too deeply nested; only its start became text.' };
  if (text !== '') return { title, text };
  return { title, text, note: 'The page has no text of its own; it may need a browser to show anything.' };
}

async function readPdf(bytes: Buffer): Promise<FileText> {
  const { PDFiumLibrary } = await import('@hyzyla/pdfium');
  const library = await PDFiumLibrary.init();
  try {
    const document = await library.loadDocument(bytes);
    const pages = Array.from(document.pages(), (page) => page.getText().replaceAll('\r\n', '\n').trim());
    document.destroy();
    if (pages.every((page) => page === '')) return { note: 'The PDF has no text; it is probably scanned.' };
    return { text: pages.map((page, index) => `[Page ${index + 1}]\n${page}`).join('\n\n') };
  } catch {
    return { note: 'The PDF is damaged or needs a password, so it has no text.' };
  } finally {
    library.destroy();
  }
}

/** The text of a page, a text file or a PDF. It fails for a page that is only a check for a human. */
export async function readableText({ file, bytes, kind, encoding, address }: Fetched): Promise<FileText> {
  if (kind !== 'html' && kind !== 'text' && kind !== 'pdf') return {};
  const limit = kind === 'pdf' ? MAX_PDF_BYTES : MAX_PAGE_BYTES;
  if (bytes > limit) return { note: `It is larger than ${limit / MB} MB, so it was not turned into text.` };
  const content = await readFile(file);
  if (kind === 'pdf') return readPdf(content);
  const { text, garbled } = decodeText(content, encoding);
  // A check for a human is one in any encoding, so a garbled page is read too.
  const reading = kind === 'html' ? await readHtml(text, address) : { text };
  return garbled ? { ...reading, garbled } : reading;
}

/** Writes a file's text beside it, and says where. */
export function storeText(path: string, text: string | undefined): string | null {
  const textPath = textPathOf(path);
  // The text of an earlier copy must not outlive it.
  rmSync(textPath, { force: true });
  if (text === undefined) return null;
  writeFileSync(textPath, `${text}\n`, { flag: 'wx' });
  return textPath;
}
