import { Refusal } from './refusal.ts';
import { FILED_FORMATS, UNSUPPORTED_FORMATS } from '../../platform/image-formats.ts';
import type { ImageKind } from '../../platform/image-formats.ts';

/** A file's kind by its content. Its name says nothing. */
export function kindOf(bytes: Buffer): ImageKind | 'pdf' {
  if (bytes.length === 0) throw new Refusal('empty');
  const head = bytes.toString('latin1', 0, 2048);
  const kind = FILED_FORMATS.find(([, sign]) => sign.test(head))?.[0];
  if (kind) return kind;

  const format = UNSUPPORTED_FORMATS.find(([, sign]) => sign.test(head))?.[0];
  if (format) throw new Refusal('unsupported-format', { format });
  if (head.startsWith('PK\x03\x04')) throw new Refusal('packed');
  // Without its zero bytes, UTF-16 reads like any other text.
  const text = head.replaceAll('\0', '');
  if (/<(?:!doctype html|html|head|body)\b|^From: <Saved by /i.test(text)) throw new Refusal('web-page');
  if (/<svg\b/i.test(text)) throw new Refusal('svg');
  if (head.slice(0, 1024).includes('%PDF-')) return 'pdf';
  throw new Refusal('not-an-image');
}
