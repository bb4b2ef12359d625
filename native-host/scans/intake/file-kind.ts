import { Refusal } from './refusal.ts';
import { FILED_FORMATS, UNSUPPORTED_FORMATS } from '../../platform/image-formats.ts';
import type { ImageKind } from '../../platform/image-formats.ts';

/** RAR, 7-Zip, gzip and the first part of a split ZIP. */
const OTHER_PACKINGS = ['Rar!\x1a\x07', '7z\xbc\xaf', '\x1f\x8b\x08', 'PK\x07\x08'];

/** As many first bytes tell a file's kind. */
export const HEAD_BYTES = 2048;

export function isZip(bytes: Buffer): boolean {
  return ['PK\x03\x04', 'PK\x05\x06'].includes(bytes.toString('latin1', 0, 4));
}

/** A file's kind by its content. Its name says nothing. */
export function kindOf(bytes: Buffer): ImageKind | 'pdf' {
  if (bytes.length === 0) throw new Refusal('empty');
  const head = bytes.toString('latin1', 0, HEAD_BYTES);
  const kind = FILED_FORMATS.find(([, sign]) => sign.test(head))?.[0];
  if (kind) return kind;

  const format = UNSUPPORTED_FORMATS.find(([, sign]) => sign.test(head))?.[0];
  if (format) throw new Refusal('unsupported-format', { format });
  if (isZip(bytes) || OTHER_PACKINGS.some((sign) => head.startsWith(sign))) throw new Refusal('packed');
  // Without its zero bytes, UTF-16 reads like any other text.
  const text = head.replaceAll('\0', '');
  if (
    /<(?:!doctype html|html|head|body)\b|^\s*<(?:title|meta|form|script|div|h1)\b|^From: <Saved by /i.test(
      text,
    )
  )
    throw new Refusal('web-page');
  if (/<svg\b/i.test(text)) throw new Refusal('svg');
  if (head.slice(0, 1024).includes('%PDF-')) return 'pdf';
  throw new Refusal('not-an-image');
}
