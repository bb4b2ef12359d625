import { HEAD_BYTES, kindOf } from './file-kind.ts';
import { checkLength, MAX_PDF_BYTES } from './limits.ts';

/** Bytes that are read in parts, as often as they are needed. Reading throws a `Refusal` if they are not sound. */
export interface Source {
  length: number;
  parts(): AsyncIterable<Buffer>;
}

/** An image in memory, or a PDF, which may be too large to be held twice. */
export type Content = Buffer | Source;

export function partsOf(content: Content): AsyncIterable<Buffer> | Buffer[] {
  return Buffer.isBuffer(content) ? [content] : content.parts();
}

export async function headOf(source: Source): Promise<Buffer> {
  let head = Buffer.alloc(0);
  for await (const part of source.parts()) {
    head = Buffer.concat([head, part.subarray(0, HEAD_BYTES)]);
    if (head.length >= HEAD_BYTES) break;
  }
  return head;
}

/** Refuses by its first bytes and its length what is not worth reading. */
export async function contentOf(
  source: Source,
  head: Buffer,
  whole: () => Promise<Buffer>,
): Promise<Content> {
  const isPdf = kindOf(head) === 'pdf';
  checkLength(source.length, isPdf ? MAX_PDF_BYTES : undefined);
  return isPdf ? source : whole();
}
